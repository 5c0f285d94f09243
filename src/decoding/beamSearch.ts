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

/** Chains of searches document whole projects, beside a user's other work, so they get less memory. */
const CHAINED_SHARE = 0.6;

export const batchTokens = (model: Model): number =>
  Math.floor(Math.min(BATCH_TOKENS, CACHE_BYTES / model.kvCacheBytes));

/** The room that a source may need in the batch. */
export const tokensNeeded = ({ length }: Tokens, { beams, maxTokens }: Decoding): number =>
  length + beams * Math.max(16, maxTokens);

/** A source, and perhaps further searches that go on from what it gives. */
export interface Request {
  source: Tokens;
  /**
   * Is given each search's outputs, and returns the next source, if there is one. A decoder does not
   * read again what that has in common with the last.
   */
  next?: (found: Hypothesis[]) => Tokens | undefined;
  /** How much longer than the first those sources may be. */
  laterTokens?: number;
  /** Is shown the best output so far at each step, while no earlier request is unfinished. */
  watch?: (tokens: Tokens) => void;
}

interface Active {
  /** The place of its request. */
  index: number;
  search: Search;
}

/**
 * Yields the last outputs of the next few requests, in the requests' order, and each one's best
 * first. `afterStep` may throw to cancel.
 */
export async function* searchInOrder(
  model: Model,
  requests: readonly Request[],
  decoding: Decoding,
  stopping: Stopping,
  afterStep?: () => Promise<void>,
): AsyncGenerator<Hypothesis[][]> {
  const settings = { ...decoding, maxTokens: Math.min(decoding.maxTokens, model.longestOutput) };
  const needs = requests.map(
    ({ source, laterTokens = 0 }) => tokensNeeded(source, settings) + laterTokens,
  );
  const total = needs.reduce((sum, need) => sum + need, 0);
  const share = requests.some(({ laterTokens }) => laterTokens) ? CHAINED_SHARE : 1;
  const usual = Math.min(total, Math.floor(share * batchTokens(model)));
  const capacity = needs.reduce((most, need) => Math.max(most, need), usual);
  const session = model.startDecoding(capacity);
  const outputs: Hypothesis[][] = [];
  let active: Active[] = [];
  let admitted = 0;
  let yielded = 0;

  function begin(sources: readonly { index: number; source: Tokens }[]): Active[] {
    if (sources.length === 0) return [];
    return session.prefill(sources.map(({ source }) => source)).map((start, at) => ({
      index: sources[at].index,
      search: new Search(settings, stopping, start),
    }));
  }

  function admit(): Active[] {
    let room = active.reduce((left, { index }) => left - needs[index], capacity);
    if (room < FREE_SHARE * capacity) return [];
    const sources = [];
    for (; admitted < requests.length && needs[admitted] <= room; admitted++) {
      room -= needs[admitted];
      sources.push({ index: admitted, source: requests[admitted].source });
    }
    return begin(sources);
  }

  async function step(): Promise<void> {
    const searches = active.map(({ search }) => search);
    const rows = searches.reduce((sum, { live }) => sum + live.length, 0);
    await advanceSearches(session, searches, settings, stopping);
    const ended = active.filter(({ search }) => search.live.length === 0);
    for (const { index, search } of ended) outputs[index] = search.finished;
    // The ended searches' sequences are still in the cache, so the next ones share their rows.
    const following = begin(
      ended.flatMap(({ index, search }) => {
        const source = requests[index].next?.(search.finished);
        return source ? { index, source } : [];
      }),
    );
    const going = active.filter(({ search }) => search.live.length > 0);
    session.select([
      ...going.flatMap(({ search }) => search.live.map(({ parent }) => parent)),
      ...following.map((_, at) => rows + at),
    ]);
    active = [...going, ...following];
  }

  try {
    while (yielded < requests.length) {
      const newcomers = admit();
      active.push(...newcomers);
      await step();
      const finished = Math.min(admitted, ...active.map(({ index }) => index));
      const oldest = active.find(({ index }) => index === finished);
      if (oldest) requests[finished].watch?.(oldest.search.written);
      await afterStep?.();

      // While requests wait, outputs go out as often as those come in.
      const due = newcomers.length > 0 || admitted === requests.length || active.length === 0;
      if (due && finished > yielded) {
        yield outputs.slice(yielded, finished);
        yielded = finished;
      }
    }
  } finally {
    session.dispose();
  }
}

/** Returns each source's finished outputs, best first. */
export async function beamSearch(
  model: Model,
  sources: readonly Tokens[],
  decoding: Decoding,
  stopping: Stopping,
  afterStep?: () => Promise<void>,
): Promise<Hypothesis[][]> {
  const requests = sources.map((source) => ({ source }));
  const found: Hypothesis[][] = [];
  for await (const some of searchInOrder(model, requests, decoding, stopping, afterStep))
    for (const outputs of some) found.push(outputs);
  return found;
}
