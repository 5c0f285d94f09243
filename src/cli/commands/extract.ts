import { pipeline } from 'node:stream/promises';
import { isProblem, rowToJson } from '../../data/rows';
import type { PathsSource } from '../../data/source';
import { readPaths } from '../disk';

export async function extract(source: PathsSource): Promise<void> {
  await pipeline(
    async function* () {
      for await (const item of readPaths(source))
        if (!isProblem(item)) yield `${JSON.stringify(rowToJson(item))}\n`;
    },
    process.stdout,
    { end: false },
  );
}
