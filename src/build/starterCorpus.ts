// Packs the starter corpus: CPython's standard library, and state changes made by running it.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { recordStateChanges } from './stateChanges.ts';

const NOTICE =
  'The Python files are CPython’s standard library. Copyright (c) 2001 Python Software Foundation; all rights reserved. They are under the PSF License Agreement: https://docs.python.org/3/license.html\n';

export async function packStarterCorpus(libraryZip: string): Promise<Uint8Array> {
  const files = Object.entries(unzipSync(readFileSync(libraryZip))).filter(
    ([name, bytes]) =>
      /^(?!_?pyodide\/|webbrowser).*\.py$/.test(name) && strFromU8(bytes, true).includes('"""'),
  );
  const changes = await recordStateChanges(dirname(libraryZip));
  // A fixed date keeps the corpus's hash the same from build to build.
  return zipSync(
    {
      ...Object.fromEntries(files),
      'state-changes.jsonl': strToU8(changes),
      'NOTICE.txt': strToU8(NOTICE),
    },
    { mtime: new Date(2000, 0, 1) },
  );
}
