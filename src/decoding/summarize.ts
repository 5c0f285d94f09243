// From sources to the text of their best summaries.
import type { Tokenizer } from '../data/tokenizer/tokenizer';
import type { Model } from '../model/model';
import { groupByTokens, type Tokens } from '../model/packing';
import { batchTokens, beamSearch, tokensNeeded } from './beamSearch';
import type { Decoding } from './settings';

/** Each part is a few batches' worth, so that little of its time goes on the last outputs to end. */
const BATCHES_PER_PART = 4;

/** Cuts sources into parts that can be written, and saved, one after another. */
export function searchParts(
  model: Model,
  sources: readonly Tokens[],
  decoding: Decoding,
): Tokens[][] {
  const budget = BATCHES_PER_PART * batchTokens(model);
  return groupByTokens(sources, (source) => tokensNeeded(source, decoding), budget);
}

export async function writeSummaries(
  model: Model,
  tokenizer: Tokenizer,
  sources: readonly Tokens[],
  decoding: Decoding,
  afterStep?: () => Promise<void>,
): Promise<string[]> {
  const found = await beamSearch(model, sources, decoding, tokenizer.stopping, afterStep);
  return found.map(([best]) => tokenizer.decodeTarget(best.tokens));
}
