// Takes a batch of searches on by a token, or by several where the device can choose them by itself.
import type { Stopping } from '../data/tokenizer/tokenizer';
import { device } from '../engine/device';
import { download, scoped, sliceColumns, upload, type Matrix } from '../engine/matrix';
import { topK } from '../engine/ops/topK';
import type { DecodeSession } from '../model/model';
import type { Beam, Search } from './search';
import type { Decoding } from './settings';

/** More would hide more of a GPU's latency, and waste more steps on outputs that have ended. */
const STEPS_PER_WAIT = 4;

/** A single beam always goes on with its best token, so the host need not see each before the next. */
function stepsAhead(searches: readonly Search[], { beams }: Decoding): number {
  if (beams > 1 || device().info.backend !== 'webgpu') return 1;
  return Math.min(STEPS_PER_WAIT, ...searches.map(({ tokensLeft }) => tokensLeft));
}

/**
 * `[beams, columns]`. Column n is the token that step n reads, and the penalised tokens follow. What is
 * not yet known, and the end of a short row, repeat the beam's last token, which changes nothing.
 */
function historyOf(beams: readonly Beam[], steps: number, penalised: boolean): Matrix {
  const seen = beams.map(({ tokens }) => (penalised ? [...new Set(tokens)] : []));
  const columns = steps + 1 + Math.max(...seen.map(({ length }) => length));
  const history = new Int32Array(beams.length * columns);
  beams.forEach(({ tokens }, row) => {
    history.fill(tokens[tokens.length - 1], row * columns, (row + 1) * columns);
    history.set(seen[row], row * columns + steps + 1);
  });
  return upload(history, columns);
}

/**
 * The session's sequences must be the searches' live beams, in order. Afterwards each live beam's
 * `parent` says which of them it goes on from.
 */
export async function advanceSearches(
  session: DecodeSession,
  searches: readonly Search[],
  settings: Decoding,
  { endIds }: Stopping,
): Promise<void> {
  const { beams: k, repetitionPenalty } = settings;
  const steps = stepsAhead(searches, settings);

  const results = await scoped(() => {
    const history = historyOf(
      searches.flatMap(({ live }) => live),
      steps,
      repetitionPenalty !== 1,
    );
    const reads = Array.from({ length: steps }, (_, step) =>
      scoped(() => {
        const { logits, copy } = session.step(sliceColumns(history, step, 1));
        return download(
          topK(logits, copy, history, { k, repetitionPenalty, endIds, bestColumn: step + 1 }),
        );
      }),
    );
    return Promise.all(reads);
  });

  let firstRow = 0;
  for (const search of searches) {
    const rows = search.live.length;
    for (const best of results) if (search.live.length > 0) search.advance(best, firstRow);
    firstRow += rows;
  }
}
