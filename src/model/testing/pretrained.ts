// Holds the tokenizer, a loaded encoder and BERTScore to what e2e/reference/pretrained.py recorded.
import { expect, test } from 'vitest';
import { download, scoped } from '../../engine/matrix';
import { Pass } from '../../engine/pass';
import { expectClose } from '../../engine/testing/compare';
import { bertScores } from '../../metrics/bertScore';
import { Encoder } from '../encoder';
import { openModel } from '../files/folder';
import { pack } from '../packing';
import { loadWeights } from '../weights';
import { decodeFloats } from './models';

async function withEncoder(folder, changes, work) {
  const { architecture, tokenizer, weights } = await openModel(folder);
  const encoder = new Encoder({ ...architecture, ...changes });
  await loadWeights(encoder.parameters, [weights]);
  await work(encoder, tokenizer).finally(() => encoder.parameters.free());
}

export function testPretrained(folder, scorerFolder, fixture) {
  test('token ids are identical', async () => {
    const { tokenizer } = await openModel(folder);
    expect(fixture.texts.map((text) => tokenizer.encode(text))).toEqual(fixture.ids);
  });

  test('hidden states match', () =>
    withEncoder(folder, {}, async (encoder) => {
      expectClose(
        await scoped(() => download(encoder.encode(new Pass(), pack(fixture.sources)))),
        decodeFloats(fixture.hidden),
        1e-3,
      );
    }));

  test('BERTScore matches bert-score', () =>
    withEncoder(scorerFolder, { encoderLayers: fixture.layer }, async (encoder, tokenizer) => {
      const scores = await bertScores(
        encoder,
        tokenizer,
        fixture.pairs.map(([prediction, reference]) => ({ reference, predictions: [prediction] })),
      );
      expectClose(scores.flat(), fixture.bertScores, 1e-3);
    }));
}
