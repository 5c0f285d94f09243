// Opens a model, or an adapter on its base: checks that the parts fit, and loads nothing onto the device.
import { TOKENIZER_FILES } from '../../data/tokenizer/files';
import type { Tokenizer } from '../../data/tokenizer/tokenizer';
import type { Parameters } from '../../engine/parameters';
import { buildEncoder, buildModel } from '../spec';
import { checkShape, firstOf, type Weights } from '../weights';
import { preprocessingFrom, readConfig, type ModelConfig } from './config';
import {
  ADAPTER_CONFIG,
  ADAPTER_NOTES,
  CONFIG,
  explained,
  FINGERPRINTS,
  GENERATION_CONFIG,
  readJsonFile,
  readText,
  type ModelFolder,
} from './folder';
import { openAdapter, type SavedAdapter } from './peft';
import {
  ADAPTER_WEIGHT_NAMES,
  findWeightFiles,
  hashWeights,
  MODEL_WEIGHT_NAMES,
  readTensors,
} from './weightFiles';

/** A whole model's folder. If `folder` holds an adapter, `base` is the model that it adapts. */
export interface ModelFiles {
  folder: ModelFolder;
  base: ModelFolder;
}

export interface SavedModel extends ModelConfig {
  tokenizer: Tokenizer;
  /** The base's, and any adapter's. */
  weights: Weights;
  baseHash(): Promise<string>;
  adapterHash(): Promise<string | undefined>;
}

export const isAdapter = async (folder: ModelFolder): Promise<boolean> =>
  !(await folder.file(CONFIG)) && (await folder.file(ADAPTER_CONFIG)) !== undefined;

const adapterOf = ({ folder, base }: ModelFiles) =>
  folder === base ? undefined : openAdapter(folder);

export async function openConfig(files: ModelFiles): Promise<ModelConfig> {
  const config = await explained(files.base, 'the configuration', async () => {
    const json = await readJsonFile(files.base, CONFIG);
    if (json === undefined)
      throw new Error(
        `there is no ${CONFIG}. Check the name, or choose the folder that holds that file`,
      );
    return readConfig(json);
  });
  const saved = await adapterOf(files);
  if (!saved) return config;
  const { adapter, notes } = saved;
  return {
    ...config,
    adapter,
    baseBits: notes?.baseBits ?? config.storedBits,
    preprocessing: notes ? preprocessingFrom(notes) : config.preprocessing,
  };
}

export function openTokenizer({ base }: ModelFiles, config: ModelConfig): Promise<Tokenizer> {
  const { family, architecture, preprocessing } = config;
  return explained(base, 'the tokenizer', async () => {
    const read = (name: string) => readText(base, name);
    const tokenizer = await family.openTokenizer(
      read,
      architecture,
      preprocessing?.splitIdentifiers ?? false,
    );
    if (tokenizer.codec.size > architecture.vocabulary)
      throw new Error('it has more tokens than the model');
    return tokenizer;
  });
}

/** The decoder may be missing, as it is from a pretrained encoder. */
function checkBase({ family, architecture }: ModelConfig, weights: Weights): void {
  const needed = new Set(buildEncoder({ family, architecture }).parameters.names);
  const { parameters } = buildModel({ family, architecture });
  for (const name of parameters.names) {
    const tensor = weights.get(name);
    if (tensor) checkShape(name, tensor, parameters.shapeOf(name));
    else if (needed.has(name))
      throw new Error(`they lack ${name}, so they are not those of the model in ${CONFIG}`);
  }
}

/** A tensor that the model had no place for would be left out without a word. */
function checkAdapter(parameters: Parameters, { tensors, adapter }: SavedAdapter): void {
  const places = new Set(parameters.unfrozen.flatMap(({ names }) => names));
  for (const [name, tensor] of tensors) {
    if (!places.has(name))
      throw new Error(
        `it has ${name}, and the lab adapts only the projections inside this base's layers`,
      );
    checkShape(name, tensor, parameters.shapeOf(name));
  }
  const lone = adapter.targetModules.find((module) => !tensors.has(`${module}.lora_B.weight`));
  if (lone) throw new Error(`it lacks ${lone}.lora_B.weight`);
}

export async function openModel(files: ModelFiles): Promise<SavedModel> {
  const { folder, base } = files;
  const config = await openConfig(files);
  const tokenizer = await openTokenizer(files, config);
  const { weightFiles, weights } = await explained(base, 'the weights', async () => {
    const found = await findWeightFiles(base, MODEL_WEIGHT_NAMES);
    const tensors = await readTensors(found);
    const named = { get: (name: string) => config.family.findTensor(tensors, name, config) };
    checkBase(config, named);
    return { weightFiles: found, weights: named };
  });
  let hashing: Promise<string> | undefined;
  const baseHash = () => (hashing ??= hashWeights(weightFiles));

  const saved = await adapterOf(files);
  if (saved) {
    await explained(folder, 'the adapter', async () => {
      if (saved.base.hash !== undefined && saved.base.hash !== (await baseHash()))
        throw new Error(`it was trained on other weights than those of ${base.label}`);
      checkAdapter(buildModel(config).parameters, saved);
    });
  }
  return {
    ...config,
    tokenizer,
    weights: firstOf(saved?.tensors, weights),
    baseHash,
    adapterHash: async () => saved && hashWeights(saved.weightFiles),
  };
}

export const hasDecoder = (saved: SavedModel): boolean =>
  buildModel(saved).parameters.names.every((name) => saved.weights.get(name));

/** The names of the files that make up a model or an adapter. The folder may lack some. */
export async function listFiles(folder: ModelFolder): Promise<string[]> {
  const adapter = await isAdapter(folder);
  const { index, files } = await findWeightFiles(
    folder,
    adapter ? ADAPTER_WEIGHT_NAMES : MODEL_WEIGHT_NAMES,
  );
  const descriptions = adapter ? [ADAPTER_CONFIG, ADAPTER_NOTES] : [CONFIG, ...TOKENIZER_FILES];
  return [
    ...descriptions,
    GENERATION_CONFIG,
    FINGERPRINTS,
    ...(index ? [index] : []),
    ...files.keys(),
  ];
}
