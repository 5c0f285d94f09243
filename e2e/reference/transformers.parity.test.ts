import { describe, test } from 'vitest';
import { download, scoped } from '../../src/engine/matrix';
import { Pass } from '../../src/engine/pass';
import { expectClose } from '../../src/engine/testing/compare';
import { openModel } from '../../src/model/files/open';
import { buildModel } from '../../src/model/spec';
import { decodeFloats, logitsOf } from '../../src/model/testing/models';
import { testParity } from '../../src/model/testing/parity';
import { testPretrained } from '../../src/model/testing/pretrained';
import { loadWeights } from '../../src/model/weights';
import { folderAt, recorded } from './records';

const real = recorded('pretrained');

describe('a small trained model', () => testParity(recorded('small')));

describe('roberta-base, with roberta-large as the scorer', () => {
  testPretrained(folderAt(real.base), folderAt(real.large), real);

  test("a folder saved by Transformers' EncoderDecoderModel gives its logits and loss", async () => {
    const folder = folderAt(real.whole);
    const saved = await openModel({ folder, base: folder });
    const model = buildModel(saved);
    await loadWeights(model.parameters, saved.weights);
    expectClose(await logitsOf(model, real.examples), decodeFloats(real.logits), 1e-3);
    const losses = await scoped(() => download(model.losses(new Pass(), real.examples)));
    expectClose([losses.reduce((sum, loss) => sum + loss) / losses.length], [real.loss], 1e-3);
    model.parameters.free();
  });
});
