// Small models and the steps that tests take with them.
import { fromBytes } from '../../data/sources/bytes';
import { download, scoped } from '../../engine/matrix';
import { Pass } from '../../engine/pass';
import { Tape } from '../../engine/tape';
import { countTokens } from '../packing';
import { roberta } from '../roberta';
import { buildModel } from '../spec';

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

export const STOPPING = { endIds: [2], minTokens: 0 };

export const decodeBytes = (base64) =>
  Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
export const decodeFloats = (base64) => new Float32Array(decodeBytes(base64).buffer);

/** `files` are in base64, or are bytes. */
export const folderOf = (files, label = 'tiny') => ({
  label,
  file: async (name) =>
    files[name] &&
    fromBytes(typeof files[name] === 'string' ? decodeBytes(files[name]) : files[name]),
});

export const smallSpec = (changes = {}) => ({
  family: roberta,
  architecture: { ...SMALL_RECIPE, ...changes },
});

export function newModel(changes = {}) {
  const model = buildModel(smallSpec(changes));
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
  const names = parameters.unfrozen.flatMap((parameter) => parameter.names);
  const all = await Promise.all(names.map((name) => parameters.read(name, 'gradient')));
  return Object.fromEntries(names.map((name, index) => [name, all[index]]));
}

export function logitsOf(model, examples, options = {}) {
  return scoped(() => {
    const pass = new Pass(options);
    return download(
      model.logits(model.decode(pass, examples, model.encode(pass, examples)).hidden),
    );
  });
}
