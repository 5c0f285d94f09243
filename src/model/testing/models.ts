// Small models and the steps that tests take with them.
import { allocate, download, scoped } from '../../engine/matrix';
import { matmul } from '../../engine/ops/matmul';
import { Pass } from '../../engine/pass';
import { Tape } from '../../engine/tape';
import { EncoderDecoder } from '../encoderDecoder';
import { countTokens } from '../packing';

export const SMALL_RECIPE = {
  vocabulary: 29,
  width: 16,
  heads: 2,
  feedForward: 24,
  encoderLayers: 2,
  decoderLayers: 2,
  positions: 20,
  epsilon: 1e-5,
  dropout: 0.1,
  preNorm: true,
  sharedEmbeddings: true,
  copyHead: true,
};

export const EXAMPLES = [
  { source: [0, 5, 9, 7, 11, 2], target: [9, 7, 20, 2] },
  { source: [0, 4, 2], target: [2] },
  { source: [0, 8, 8, 13, 21, 6, 17, 2], target: [8, 6, 25, 4, 13, 2] },
];

export const decodeFloats = (base64) =>
  new Float32Array(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)).buffer);

export function newModel(changes = {}) {
  const model = new EncoderDecoder({ ...SMALL_RECIPE, ...changes });
  model.parameters.initialize(1);
  return model;
}

/** Adds the gradient of the mean token loss, and resolves to that loss. */
export async function backpropagate(model, examples, options = {}, lossScale = 1) {
  const tokens = countTokens(examples.map(({ target }) => target));
  const losses = await scoped(() => {
    const tape = new Tape();
    const reading = download(
      model.losses(new Pass({ tape, ...options }), examples, lossScale / tokens),
    );
    tape.backward();
    return reading;
  });
  return losses.reduce((sum, loss) => sum + loss) / tokens;
}

export async function gradientsOf({ parameters }) {
  const all = await Promise.all(parameters.names.map((name) => parameters.read(name, 'gradient')));
  return Object.fromEntries(parameters.names.map((name, index) => [name, all[index]]));
}

export function logitsOf(model, examples, options = {}) {
  return scoped(() => {
    const { hidden } = model.teacherForce(new Pass(options), examples);
    const { weight, bias } = model.decoder.projection;
    const out = allocate(hidden.rows, weight.rows);
    matmul({ a: hidden, b: weight.value, transposeB: true, bias: bias.value, out });
    return download(out);
  });
}
