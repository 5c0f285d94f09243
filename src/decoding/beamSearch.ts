// Beam search for a batch of sources. One that has finished leaves the batch.
import { download, scoped } from '../engine/matrix';
import { FIRST_POSITION } from '../model/architecture';
import type { EncoderDecoder } from '../model/encoderDecoder';
import type { Tokens } from '../model/packing';
import { CachedDecoder } from './cachedDecoder';
import { Search, type Hypothesis } from './search';
import type { Decoding } from './settings';

/** Returns each source's finished outputs, best first. `afterStep` may throw to cancel. */
export async function beamSearch(
  model: EncoderDecoder,
  sources: readonly Tokens[],
  settings: Decoding,
  afterStep?: () => Promise<void>,
): Promise<Hypothesis[][]> {
  const maxTokens = Math.min(settings.maxTokens, model.architecture.positions - FIRST_POSITION);
  const searches = sources.map(() => new Search({ ...settings, maxTokens }));
  const selection = { count: 2 * settings.beams, repetitionPenalty: settings.repetitionPenalty };
  const decoder = new CachedDecoder(model, sources);
  try {
    while (searches.some(({ live }) => live.length > 0)) {
      const beams = searches.map(({ live }) => live);
      const best = await scoped(() => download(decoder.step(beams, selection)));
      let row = 0;
      beams.forEach(({ length }, index) => {
        if (length > 0) searches[index].advance(best, row);
        row += length;
      });
      await afterStep?.();
    }
  } finally {
    decoder.dispose();
  }
  return searches.map(({ finished }) => finished);
}
