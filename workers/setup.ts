// What every worker does first. Workers are built into assets/, one folder below the page.
import '../src/noEval';

import { fromBlob } from '../src/data/sources/bytes';
import type { FileNode } from '../src/data/sources/tree';
import { browserPlatform } from '../src/platform/browser';
import { setPlatform } from '../src/platform/platform';

setPlatform(browserPlatform(new URL('../', location.href)));

/** A file that a person chose, with its path below the folder that they chose. */
export interface Picked {
  path: string;
  file: File;
}

export const nodesOf = (picked: readonly Picked[]): FileNode[] =>
  picked.map(({ path, file }) => ({ name: path, open: () => Promise.resolve(fromBlob(file)) }));
