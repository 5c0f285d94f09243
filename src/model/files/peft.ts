// A LoRA adapter's folder, as PEFT reads and writes it.
import { z } from 'zod';
import type { Fields } from '../../data/sources/records';
import type { Parameters } from '../../engine/parameters';
import { dropoutSchema, parseFields, size } from '../architecture';
import { BITS, isInModule, type Adapter } from '../declarations';
import type { ModelSpec } from '../spec';
import { ownFieldsSchema } from './config';
import { ADAPTER_CONFIG, ADAPTER_NOTES, explained, readJsonFile, type ModelFolder } from './folder';
import type { TensorFile } from './tensors';
import {
  ADAPTER_WEIGHT_NAMES,
  findWeightFiles,
  readTensors,
  type WeightFiles,
} from './weightFiles';

/** What PEFT puts before the model's own names. */
export const PEFT_PREFIX = 'base_model.model.';

const unsupported = (what: string) => ({ error: `the lab runs plain LoRA, and not ${what}` });
const off = (what: string) => z.literal(false, unsupported(what)).nullish();
const absent = (what: string) => z.null(unsupported(what)).optional();
const empty = (what: string) => z.strictObject({}, unsupported(what)).nullish();

const configSchema = z.object({
  peft_type: z.literal('LORA', unsupported('other kinds of adapter')),
  base_model_name_or_path: z.string().min(1),
  revision: z.string().nullish(),
  r: size(1024),
  lora_alpha: z.number().positive(),
  lora_dropout: dropoutSchema.default(0),
  use_rslora: z.boolean().default(false),
  modules_to_save: z.array(z.string()).nullish(),
  bias: z.literal('none', unsupported('trained biases')).default('none'),
  // These starts move part of the base into the adapter, so it fits no published base.
  init_lora_weights: z
    .literal([true, false, 'gaussian', 'eva', 'orthogonal'], unsupported('a changed base'))
    .optional(),
  use_dora: off('DoRA'),
  use_qalora: off('QA-LoRA'),
  rank_pattern: empty('a rank for each module'),
  alpha_pattern: empty('an alpha for each module'),
  layer_replication: absent('replicated layers'),
  alora_invocation_tokens: absent('activated LoRA'),
});

/** The model that an adapter was trained on. */
export interface BaseReference {
  /** On the hub, or of its folder. */
  name: string;
  revision: string | null;
  /** Of its weights. PEFT does not record one. */
  hash?: string;
}

const notesSchema = ownFieldsSchema.extend({ baseHash: z.string(), baseBits: z.literal(BITS) });
export type AdapterNotes = z.infer<typeof notesSchema>;

export interface SavedAdapter {
  adapter: Adapter;
  base: BaseReference;
  notes: AdapterNotes | undefined;
  weightFiles: WeightFiles;
  /** By the model's own names. */
  tensors: TensorFile;
}

export const withoutPrefix = (tensors: TensorFile): TensorFile =>
  new Map(
    Array.from(tensors, ([name, tensor]) => [
      name.startsWith(PEFT_PREFIX) ? name.slice(PEFT_PREFIX.length) : name,
      tensor,
    ]),
  );

const adaptedModules = (names: Iterable<string>) =>
  [...names].flatMap((name) => /^(.+)\.lora_A\.weight$/.exec(name)?.[1] ?? []);

/** The tensors say which modules are adapted, however the configuration chose them. */
export function openAdapter(folder: ModelFolder): Promise<SavedAdapter> {
  return explained(folder, 'the adapter', async () => {
    const config = parseFields(
      configSchema,
      await readJsonFile(folder, ADAPTER_CONFIG),
      ADAPTER_CONFIG,
    );
    const notes = parseFields(
      notesSchema.optional(),
      await readJsonFile(folder, ADAPTER_NOTES),
      ADAPTER_NOTES,
    );
    const weightFiles = await findWeightFiles(folder, ADAPTER_WEIGHT_NAMES);
    const tensors = withoutPrefix(await readTensors(weightFiles));
    const adapter = {
      rank: config.r,
      // Rank-stabilised LoRA divides alpha by the root of the rank.
      alpha: config.lora_alpha * (config.use_rslora ? Math.sqrt(config.r) : 1),
      dropout: config.lora_dropout,
      targetModules: adaptedModules(tensors.keys()),
      modulesToSave: config.modules_to_save ?? [],
    };
    if (adapter.targetModules.length === 0) throw new Error('its weights hold no LoRA matrices');
    const base = {
      name: config.base_model_name_or_path,
      revision: config.revision ?? null,
      hash: notes?.baseHash,
    };
    return { adapter, base, notes, weightFiles, tensors };
  });
}

/** It lists only what `parameters` has, which for an encoder is part of the adapter. */
export function writeAdapterConfig(
  { family }: ModelSpec,
  adapter: Adapter,
  { names }: Parameters,
  base: BaseReference,
): Fields {
  const saved = adapter.modulesToSave.filter((module) =>
    names.some((name) => isInModule(name, module)),
  );
  return {
    peft_type: 'LORA',
    task_type: family.task,
    base_model_name_or_path: base.name,
    revision: base.revision,
    r: adapter.rank,
    lora_alpha: adapter.alpha,
    lora_dropout: adapter.dropout,
    bias: 'none',
    target_modules: adaptedModules(names),
    modules_to_save: saved.length > 0 ? saved : null,
  };
}
