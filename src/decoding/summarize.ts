// From sources to the text of their best summaries.
import type { Tokenizer } from '../data/tokenizer/tokenizer';
import type { EncoderDecoder } from '../model/encoderDecoder';
import { groupByTokens, type Tokens } from '../model/packing';
import { beamSearch } from './beamSearch';
import type { Decoding } from './settings';

/** Bounds the source keys and the caches of one search, and its logits. */
const BATCH_TOKENS = 12_288;

export function searchBatches(
  sources: readonly Tokens[],
  { beams, maxTokens }: Decoding,
): Tokens[][] {
  return groupByTokens(
    sources,
    ({ length }) => length + beams * Math.max(16, maxTokens),
    BATCH_TOKENS,
  );
}

export async function writeSummaries(
  model: EncoderDecoder,
  tokenizer: Tokenizer,
  sources: readonly Tokens[],
  decoding: Decoding,
): Promise<string[]> {
  return (await beamSearch(model, sources, decoding)).map(([best]) =>
    tokenizer.decodeTarget(best.tokens),
  );
}
