// The starter corpus: CPython's standard library, as the build packs it. A module is a project.
import { unzipSync, type Unzipped } from 'fflate';
import { platform } from '../platform/platform';
import { isProblem, type Row } from './rows';
import { fromBytes } from './sources/bytes';
import { readSources } from './sources/read';

export const moduleOf = (path: string): string => path.split(/[/.]/, 1)[0];

export const starterFiles = async (): Promise<Unzipped> =>
  unzipSync(await platform().readAsset('generated/starter-corpus.zip'));

async function load(): Promise<Row[]> {
  const files = await starterFiles();
  const nodes = Object.entries(files)
    .filter(([name]) => /\.(py|jsonl)$/.test(name))
    .map(([name, bytes]) => ({ name, open: () => Promise.resolve(fromBytes(bytes)) }));
  const rows: Row[] = [];
  for await (const item of readSources(nodes))
    if (!isProblem(item)) rows.push({ ...item, project: moduleOf(item.path) });
  return rows;
}

let loading: Promise<Row[]> | undefined;

export function starterRows(): Promise<Row[]> {
  return (loading ??= load());
}
