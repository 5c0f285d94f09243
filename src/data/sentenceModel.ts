// Compares summaries by meaning, with a sentence model that Transformers.js runs on this machine.
import { env, pipeline } from '@xenova/transformers';
import simd from '@xenova/transformers/dist/ort-wasm-simd.wasm?url';
import { messageOf } from '../errors';
import type { Closeness } from './mining';
import { VectorIndex } from './nearestVectors';
import { unitRows } from './vectors';

export const SENTENCE_MODEL = 'Xenova/all-MiniLM-L6-v2';
const BATCH_ROWS = 32;
const MOST_CHARACTERS = 300;

export async function bySentenceModel(
  summaries: readonly string[],
  hubUrl: string,
  onProgress: (done: number) => Promise<void>,
): Promise<Closeness> {
  Object.assign(env, { allowLocalModels: false, remoteHost: `${hubUrl.replace(/\/$/, '')}/` });
  // By default the runtime would come from a CDN.
  Object.assign((env.backends.onnx as { wasm: object }).wasm, {
    wasmPaths: { 'ort-wasm-simd.wasm': simd },
    numThreads: 1,
  });
  const embed = await pipeline('feature-extraction', SENTENCE_MODEL).catch((cause: unknown) => {
    throw new Error(
      `Cannot load ${SENTENCE_MODEL} (${messageOf(cause)}). Check the connection, or set positives to "tf-idf".`,
      { cause },
    );
  });
  const vectors = new Array<Float32Array>(summaries.length);
  // Rows of like length share a batch, so little of it is padding.
  const order = [...summaries.keys()].sort((a, b) => summaries[a].length - summaries[b].length);
  try {
    for (let done = 0; done < order.length; done += BATCH_ROWS) {
      const rows = order.slice(done, done + BATCH_ROWS);
      const { data, dims } = await embed(
        rows.map((row) => summaries[row].slice(0, MOST_CHARACTERS)),
        { pooling: 'mean' },
      );
      unitRows(data as Float32Array, dims[1]).forEach(
        (vector, index) => (vectors[rows[index]] = vector),
      );
      await onProgress(done + rows.length);
    }
  } finally {
    await embed.dispose();
  }
  return { index: new VectorIndex(vectors), threshold: 0.6 };
}
