// Embeds sequences with an encoder, and measures the space that they make.
import { byTfIdf, positiveFinder } from '../data/mining';
import type { Pair } from '../data/pairs';
import type { Lengths, Tokenizer } from '../data/tokenizer/tokenizer';
import { unitRows } from '../data/vectors';
import { download, scoped } from '../engine/matrix';
import { Pass } from '../engine/pass';
import { measureSpace, type Space } from '../metrics/embeddingSpace';
import type { Encoder } from '../model/model';
import { groupByTokens, type Tokens } from '../model/packing';
import { loadParser } from '../python/parser';
import { renameVariables } from '../python/rename';

const BATCH_TOKENS = 2048;

export type Between = () => Promise<void>;

/** Unit vectors. */
export async function embedAll(
  encoder: Encoder,
  sequences: readonly Tokens[],
  between: Between,
): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  for (const part of groupByTokens(sequences, ({ length }) => length, BATCH_TOKENS)) {
    vectors.push(
      ...unitRows(
        await scoped(() => download(encoder.pool(new Pass(), part))),
        encoder.architecture.width,
      ),
    );
    await between();
  }
  return vectors;
}

export async function probeEncoder(
  encoder: Encoder,
  tokenizer: Tokenizer,
  lengths: Lengths,
  pairs: readonly Pair[],
  between: Between,
): Promise<Space> {
  const parse = await loadParser();
  const embed = (encode: (pair: Pair) => Tokens) => embedAll(encoder, pairs.map(encode), between);
  const positiveOf = positiveFinder(pairs, byTfIdf(pairs));
  const related = pairs.flatMap((_, row): [number, number][] => {
    const positive = positiveOf(row);
    return positive === undefined ? [] : [[row, positive]];
  });
  const vectors = {
    code: await embed(({ code }) => tokenizer.encodeCode(code, lengths.sourceTokens)),
    summaries: await embed(({ summary }) =>
      tokenizer.targetAsSource(tokenizer.encodeTarget(summary, lengths.targetTokens)),
    ),
    renamed: await embed(({ code }) =>
      tokenizer.encodeCode(renameVariables(parse, code), lengths.sourceTokens),
    ),
  };
  return measureSpace(vectors, related);
}
