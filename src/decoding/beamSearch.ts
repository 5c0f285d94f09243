// Beam search for any number of sources, with continuous batching: a source that has finished leaves
// the batch, and waiting ones take its room.
import type { Stopping } from '../data/tokenizer/tokenizer';
import type { Model } from '../model/model';
import type { Tokens } from '../model/packing';
import { Search, type Hypothesis } from './search';
import type { Decoding } from './settings';
import { advanceSearches } from './steps';

/** These bound a batch's logits and activations, and its key/value cache. */
const BATCH_TOKENS = 12_288;
const CACHE_BYTES = 2 ** 28;
/** Sources wait until this share of the batch is free, as prompts are read faster together. */
const FREE_SHARE = 0.25;

export const batchTokens = (model: Model): number =>
  Math.floor(Math.min(BATCH_TOKENS, CACHE_BYTES / model.kvCacheBytes));

/** The room that a source may need in the batch. */
export const tokensNeeded = ({ length }: Tokens, { beams, maxTokens }: Decoding): number =>
  length + beams * Math.max(16, maxTokens);

/**
 * Yields the finished outputs of the next few sources, in the sources' order, and each one's best
 * first. `afterStep` may throw to cancel.
 */
export async function* searchInOrder(
  model: Model,
  sources: readonly Tokens[],
  decoding: Decoding,
  stopping: Stopping,
  afterStep?: () => Promise<void>,
): AsyncGenerator<Hypothesis[][]> {
  const settings = { ...decoding, maxTokens: Math.min(decoding.maxTokens, model.longestOutput) };
  const needs = sources.map((source) => tokensNeeded(source, settings));
  const total = needs.reduce((sum, need) => sum + need, 0);
  const capacity = needs.reduce(
    (most, need) => Math.max(most, need),
    Math.min(total, batchTokens(model)),
  );
  const session = model.startDecoding(capacity);
  const searches: Search[] = [];
  let active: number[] = [];
  let yielded = 0;
  try {
    while (yielded < sources.length) {
      let room = active.reduce((left, source) => left - needs[source], capacity);
      const first = searches.length;
      let end = first;
      if (room >= FREE_SHARE * capacity)
        while (end < sources.length && needs[end] <= room) room -= needs[end++];
      if (end > first) {
        for (const start of session.prefill(sources.slice(first, end))) {
          active.push(searches.length);
          searches.push(new Search(settings, stopping, start));
        }
      }

      await advanceSearches(
        session,
        active.map((source) => searches[source]),
        settings,
        stopping,
      );
      active = active.filter((source) => searches[source].live.length > 0);
      await afterStep?.();

      // While sources wait, outputs go out as often as those come in.
      const due = end > first || end === sources.length || active.length === 0;
      const finished = active.at(0) ?? searches.length;
      if (due && finished > yielded) {
        yield searches.slice(yielded, finished).map((search) => search.finished);
        yielded = finished;
      }
    }
  } finally {
    session.dispose();
  }
}

/** Returns each source's finished outputs, best first. */
export async function beamSearch(
  ...args: Parameters<typeof searchInOrder>
): Promise<Hypothesis[][]> {
  const found: Hypothesis[][] = [];
  for await (const some of searchInOrder(...args)) for (const outputs of some) found.push(outputs);
  return found;
}
