// Holds the tokenizer, a loaded encoder and BERTScore to what e2e/reference/pretrained.py recorded.
import { expect, test } from 'vitest';
import { download, scoped } from '../../engine/matrix';
import { Pass } from '../../engine/pass';
import { expectClose } from '../../engine/testing/compare';
import { bertScores } from '../../metrics/bertScore';
import { openModel } from '../files/open';
import { pack } from '../packing';
import { buildEncoder, resized } from '../spec';
import { loadWeights } from '../weights';
import { decodeFloats } from './models';

async function withEncoder(folder, changes, work) {
  const saved = await openModel({ folder, base: folder });
  const encoder = buildEncoder(resized(saved, changes));
  await loadWeights(encoder.parameters, saved.weights);
  await work(encoder, saved.tokenizer).finally(() => encoder.parameters.free());
}

export function testPretrained(folder, scorerFolder, fixture) {
  test('token ids are identical', async () => {
    const { tokenizer } = await openModel({ folder, base: folder });
    expect(fixture.texts.map((text) => tokenizer.codec.encode(text))).toEqual(fixture.ids);
  });

  test('hidden states match', () =>
    withEncoder(folder, {}, async (encoder) => {
      expectClose(
        await scoped(() => download(encoder.hiddenStates(new Pass(), pack(fixture.sources)))),
        decodeFloats(fixture.hidden),
        1e-3,
      );
    }));

  test('BERTScore matches bert-score', () =>
    withEncoder(scorerFolder, { encoderLayers: fixture.layer }, async (encoder, tokenizer) => {
      const scores = await bertScores(
        encoder,
        tokenizer.codec,
        encoder.longestOutput,
        fixture.pairs.map(([prediction, reference]) => ({ reference, predictions: [prediction] })),
      );
      expectClose(scores.flat(), fixture.bertScores, 1e-3);
    }));
}
