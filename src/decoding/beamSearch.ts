// Beam search for a batch of sources. One that has finished leaves the batch.
import type { Stopping } from '../data/tokenizer/tokenizer';
import { download, scoped } from '../engine/matrix';
import { topK } from '../engine/ops/topK';
import type { Model } from '../model/model';
import type { Tokens } from '../model/packing';
import { Search, type Beam, type Hypothesis } from './search';
import type { Decoding } from './settings';

/** `[beams, longest]`: the distinct tokens of each. A short row repeats its first, which changes nothing. */
function penalised(beams: readonly Beam[]): Int32Array {
  const sets = beams.map(({ tokens }) => [...new Set(tokens)]);
  const length = Math.max(...sets.map((set) => set.length));
  return Int32Array.from(
    sets.flatMap((set) => Array.from({ length }, (_, i) => set.at(i) ?? set[0])),
  );
}

/** Returns each source's finished outputs, best first. `afterStep` may throw to cancel. */
export async function beamSearch(
  model: Model,
  sources: readonly Tokens[],
  settings: Decoding,
  stopping: Stopping,
  afterStep?: () => Promise<void>,
): Promise<Hypothesis[][]> {
  const maxTokens = Math.min(settings.maxTokens, model.longestOutput);
  const options = {
    k: settings.beams,
    repetitionPenalty: settings.repetitionPenalty,
    endIds: stopping.endIds,
  };
  const session = model.prefill(sources, settings.beams);
  const searches = session.starts.map(
    (start, row) => new Search({ ...settings, maxTokens }, stopping, start, row),
  );
  try {
    while (searches.some(({ live }) => live.length > 0)) {
      const beams = searches.flatMap(({ live }) => live);
      const best = await scoped(() => {
        const ids = Int32Array.from(beams, ({ tokens }) => tokens[tokens.length - 1]);
        const { logits, copy } = session.step(
          ids,
          beams.map(({ parent }) => parent),
        );
        return download(topK(logits, copy, penalised(beams), options));
      });
      let row = 0;
      for (const search of searches) {
        const { length } = search.live;
        if (length > 0) search.advance(best, row);
        row += length;
      }
      await afterStep?.();
    }
  } finally {
    session.dispose();
  }
  return searches.map(({ finished }) => finished);
}
