import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { isProblem, type FunctionRow } from '../../data/rows';
import type { PathsSource } from '../../data/source';
import { stackRows } from '../../data/vectors';
import { spansOf } from '../../engine/matrix';
import { openModel } from '../../model/files/open';
import { ModelLoader } from '../../model/loader';
import { Embedder } from '../../training/embedding';
import { readPaths } from '../disk';
import { findOnDisk } from '../diskModels';
import { npyHeader } from '../npy';
import { showProgress } from '../progress';
import { withDevice, type EngineOptions } from '../writing';

const ROWS_AT_ONCE = 512;

export async function embed(
  source: PathsSource,
  { model, out, bits, backend }: EngineOptions & { model: string; out: string },
): Promise<void> {
  if (!out.endsWith('.npy')) throw new Error(`--out must name a .npy file, and ${out} does not.`);
  const rows: FunctionRow[] = [];
  for await (const item of readPaths(source))
    if (!isProblem(item) && item.kind === 'function') rows.push(item);
  if (rows.length === 0) throw new Error('There is no function to embed.');

  // An earlier file stays whole until the new one is.
  const part = `${out}.${process.pid}.part`;
  await withDevice(backend, async () => {
    const embedder = await Embedder.open(
      await openModel(await findOnDisk(model)),
      new ModelLoader(bits),
    );
    async function* chunks(): AsyncGenerator<Uint8Array> {
      yield npyHeader(rows.length, embedder.width);
      for (const { start, length } of spansOf(rows.length, ROWS_AT_ONCE)) {
        showProgress(`Embedding: ${start} of ${rows.length} functions`);
        const codes = rows.slice(start, start + length).map(({ code }) => code);
        yield new Uint8Array(stackRows(await embedder.embedCode(codes)).buffer);
      }
    }
    try {
      await pipeline(chunks, createWriteStream(part));
      await rename(part, out);
    } finally {
      await rm(part, { force: true });
    }
  });
  const lines = rows.map(
    ({ path, name, line }, row) => `${JSON.stringify({ row, path, func_name: name, line })}\n`,
  );
  process.stdout.write(lines.join(''));
}
