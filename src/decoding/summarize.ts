// From sources to the text of their best summaries.
import type { Tokenizer } from '../data/tokenizer/tokenizer';
import type { Model } from '../model/model';
import { groupByTokens, type Tokens } from '../model/packing';
import { beamSearch } from './beamSearch';
import type { Decoding } from './settings';

/** These bound one search's logits and activations, and its key/value cache. */
const BATCH_TOKENS = 12_288;
const CACHE_BYTES = 2 ** 28;

export function searchBatches(
  model: Model,
  sources: readonly Tokens[],
  { beams, maxTokens }: Decoding,
): Tokens[][] {
  const budget = Math.min(BATCH_TOKENS, CACHE_BYTES / model.kvCacheBytes);
  return groupByTokens(sources, ({ length }) => length + beams * Math.max(16, maxTokens), budget);
}

export async function writeSummaries(
  model: Model,
  tokenizer: Tokenizer,
  sources: readonly Tokens[],
  decoding: Decoding,
): Promise<string[]> {
  const found = await beamSearch(model, sources, decoding, tokenizer.stopping);
  return found.map(([best]) => tokenizer.decodeTarget(best.tokens));
}
