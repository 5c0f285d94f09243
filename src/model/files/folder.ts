// A model is a folder in Transformers' layout, whether on the hub, on disk or in a run's storage.
import { z } from 'zod';
import { decodeText, type ByteSource } from '../../data/sources/bytes';
import { SPECIAL_TOKENS, type Vocabulary } from '../../data/tokenizer/learn';
import { Tokenizer } from '../../data/tokenizer/tokenizer';
import { messageOf } from '../../errors';
import type { Weights } from '../weights';
import { readConfig, type ModelConfig } from './config';
import { readSafetensors } from './safetensors';
import type { TensorFile } from './tensors';

export interface ModelFolder {
  label: string;
  file(name: string): Promise<ByteSource | undefined>;
}

export const WEIGHT_FILES = ['model.safetensors', 'pytorch_model.bin'];
/** Fingerprints of the functions that a model was trained on, as 64-bit floats. */
export const FINGERPRINTS = 'training-fingerprints.bin';
export const MODEL_FILES = [
  'config.json',
  'vocab.json',
  'merges.txt',
  'tokenizer.json',
  'tokenizer_config.json',
  'generation_config.json',
  FINGERPRINTS,
  ...WEIGHT_FILES,
];

export interface SavedModel extends ModelConfig {
  tokenizer: Tokenizer;
  weights: Weights;
}

async function textOf(folder: ModelFolder, name: string): Promise<string | undefined> {
  const file = await folder.file(name);
  return file && decodeText(await file.read(0, file.size));
}

/** Says which model and which file an error is about. */
async function explained<Result>(
  folder: ModelFolder,
  what: string,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    const reason =
      cause instanceof z.ZodError ? 'it is not that of a byte-level BPE model' : messageOf(cause);
    throw new Error(`Cannot load ${what} of ${folder.label}: ${reason.replace(/\.$/, '')}.`, {
      cause,
    });
  }
}

export function openConfig(folder: ModelFolder): Promise<ModelConfig> {
  return explained(folder, 'the configuration', async () => {
    const text = await textOf(folder, 'config.json');
    if (text === undefined)
      throw new Error(
        'there is no config.json. Check the name, or choose the folder that holds that file',
      );
    return readConfig(JSON.parse(text));
  });
}

const vocabSchema = z.record(z.string(), z.int());
const mergesSchema = z.array(
  z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(' '))]),
);

async function readVocabulary(folder: ModelFolder): Promise<Vocabulary> {
  const vocab = await textOf(folder, 'vocab.json');
  const merges = await textOf(folder, 'merges.txt');
  if (vocab !== undefined && merges !== undefined) {
    return {
      vocab: JSON.parse(vocab) as Vocabulary['vocab'],
      merges: merges.split(/\r?\n/).filter((line) => line && !line.startsWith('#version')),
    };
  }
  const whole = await textOf(folder, 'tokenizer.json');
  if (whole === undefined)
    throw new Error(
      'it needs vocab.json and merges.txt, or tokenizer.json. Save the tokenizer beside the weights',
    );
  return z
    .object({ model: z.object({ vocab: vocabSchema, merges: mergesSchema }) })
    .parse(JSON.parse(whole)).model;
}

export function openTokenizer(folder: ModelFolder, config: ModelConfig): Promise<Tokenizer> {
  return explained(folder, 'the tokenizer', async () => {
    const vocabulary = await readVocabulary(folder);
    if (SPECIAL_TOKENS.some((token, id) => vocabulary.vocab[token] !== id))
      throw new Error("its special tokens are not RoBERTa's");
    if (Object.values(vocabulary.vocab).some((id) => id >= config.architecture.vocabulary))
      throw new Error('it has more tokens than the model');
    return new Tokenizer({
      ...vocabulary,
      splitIdentifiers: config.preprocessing?.splitIdentifiers ?? false,
    });
  });
}

/** The names that a checkpoint of one stack may have for one of our parameters. */
function singleStackNames(name: string): string[] {
  const bare = name.replace(/^(encoder|decoder(\.roberta)?)\./, '');
  const legacy = bare
    .replace('LayerNorm.weight', 'LayerNorm.gamma')
    .replace('LayerNorm.bias', 'LayerNorm.beta');
  return [bare, legacy].flatMap((one) => [one, `roberta.${one}`]);
}

export function weightsOf(tensors: TensorFile, singleStack = false): Weights {
  const find = (name: string) =>
    (singleStack ? singleStackNames(name) : [name]).map((one) => tensors.get(one)).find(Boolean);
  return {
    has: (name) => find(name) !== undefined,
    async read(name) {
      const tensor = find(name);
      if (!tensor) throw new Error(`The weights lack ${name}.`);
      const values = await tensor.read();
      // Every token has the first type, however many the checkpoint knows.
      return name.includes('token_type_embeddings') ? values.slice(0, tensor.shape.at(-1)) : values;
    },
  };
}

async function readTensors(folder: ModelFolder): Promise<TensorFile> {
  const safe = await folder.file(WEIGHT_FILES[0]);
  if (safe) return readSafetensors(safe);
  const pickled = await folder.file(WEIGHT_FILES[1]);
  if (pickled) return (await import('./torch')).readTorch(pickled);
  throw new Error(`there is no ${WEIGHT_FILES.join(' or ')}. Save the model as one such file`);
}

export async function openModel(folder: ModelFolder): Promise<SavedModel> {
  const config = await openConfig(folder);
  const tokenizer = await openTokenizer(folder, config);
  const weights = await explained(folder, 'the weights', async () => {
    const found = weightsOf(await readTensors(folder), config.singleStack);
    const needed = [
      'embeddings.word_embeddings',
      `encoder.layer.${config.architecture.encoderLayers - 1}.output.dense`,
    ];
    const missing = needed.find((name) => !found.has(`encoder.${name}.weight`));
    if (missing)
      throw new Error(`they lack ${missing}, so they are not those of the model in config.json`);
    return found;
  });
  return { ...config, tokenizer, weights };
}

export async function openFingerprints(folder: ModelFolder): Promise<Float64Array | undefined> {
  const file = await folder.file(FINGERPRINTS);
  return file && new Float64Array((await file.read(0, file.size)).buffer);
}
