// The experiments that come with the lab.
import { THESIS_DECODING } from '../../decoding/settings';
import type { ExperimentInput } from './schema';

type Settings = ExperimentInput['schedule'][number];

/** The thesis's four stages: the whole model twice, then the decoder, then the top of the encoder too. */
function stagedSchedule(
  first: Partial<Settings>,
  later: Partial<Settings>,
  rates: number[],
): Settings[] {
  const continuation = { ...first, optimizer: 'adafactor' as const, ...later };
  return [
    { name: 'Phase 1', ...first, learningRate: rates[0] },
    { name: 'Phase 2', ...continuation, learningRate: rates[1] },
    { name: 'Stage A', ...continuation, learningRate: rates[2], unfreezeTopLayers: 0 },
    { name: 'Stage B', ...continuation, learningRate: rates[3], unfreezeTopLayers: 2 },
  ];
}

const tripletEncoders = (
  settings: Partial<ExperimentInput['encoders'][number]>,
): ExperimentInput['encoders'] => [
  { ...settings, name: 'code-code', objective: 'similar-code' },
  { ...settings, name: 'code-diff', objective: 'state-changes', from: 'code-code' },
];

const thesis = {
  name: 'thesis',
  seed: 1,
  repeats: 1,
  data: {
    source: 'codexglue',
    train: 50_000,
    validation: 2000,
    test: 14_918,
    target: 'whole-docstring',
    sourceTokens: 256,
    targetTokens: 64,
    removeDuplicates: true,
    perProject: null,
    plainSummaries: false,
    seed: 1,
  },
  model: { pretrained: 'microsoft/codebert-base' },
  encoders: tripletEncoders({}).map((encoder, index) => ({
    ...encoder,
    source: index === 0 ? 'codesearchnet' : 'python-state-changes',
  })),
  arms: [
    { name: 'ED-Base' },
    { name: 'ED-Code-Code', encoder: 'code-code' },
    { name: 'ED-Code-Diff', encoder: 'code-diff' },
  ],
  schedule: stagedSchedule({ epochs: 3 }, { epochs: 1 }, [3e-5, 3e-6, 3e-6, 2e-6]),
  decoding: THESIS_DECODING,
  bertScore: { model: 'FacebookAI/roberta-large', layer: 17 },
  memory: { budgetGb: 6, precision: 'auto', microBatchTokens: null, checkpointing: null },
} satisfies ExperimentInput;

const SMALL_RECIPE = {
  preNorm: true,
  sharedEmbeddings: true,
  splitIdentifiers: true,
  copyHead: true,
};

const quickstart = {
  ...thesis,
  name: 'quickstart',
  data: {
    ...thesis.data,
    source: 'starter',
    train: 4000,
    validation: 200,
    test: 200,
    target: 'first-paragraph',
    sourceTokens: 64,
    targetTokens: 24,
  },
  model: {
    ...SMALL_RECIPE,
    vocabulary: 2048,
    width: 64,
    heads: 2,
    feedForward: 192,
    encoderLayers: 2,
    decoderLayers: 1,
    dropout: 0,
  },
  encoders: tripletEncoders({ pairs: 1200, learningRate: 5e-4, validations: 2 }).map((encoder) => ({
    ...encoder,
    source: encoder.objective === 'state-changes' ? 'starter' : null,
  })),
  schedule: stagedSchedule(
    { epochs: 3 },
    { epochs: 0.2, validations: 1 },
    [3e-3, 3e-4, 3e-4, 2e-4],
  ),
  decoding: { ...THESIS_DECODING, maxTokens: 24 },
  bertScore: null,
} satisfies ExperimentInput;

const small = {
  ...thesis,
  name: 'small',
  data: {
    ...thesis.data,
    train: 100_000,
    test: 2000,
    target: 'first-paragraph',
    sourceTokens: 192,
    targetTokens: 48,
  },
  model: {
    ...SMALL_RECIPE,
    vocabulary: 8192,
    width: 256,
    heads: 8,
    feedForward: 1024,
    encoderLayers: 4,
    decoderLayers: 4,
    dropout: 0.1,
  },
  encoders: thesis.encoders.map((encoder) => ({
    ...encoder,
    pairs: 20_000,
    batchSize: 32,
    learningRate: 2e-4,
  })),
  schedule: stagedSchedule(
    { epochs: 1.5, batchSize: 64 },
    { epochs: 0.1, validations: 2 },
    [1.5e-3, 5e-5, 5e-5, 3e-5],
  ),
  decoding: { ...THESIS_DECODING, maxTokens: 48 },
  bertScore: null,
  memory: { ...thesis.memory, budgetGb: 2 },
} satisfies ExperimentInput;

const finetune = {
  ...quickstart,
  name: 'finetune',
  data: {
    ...quickstart.data,
    train: 4000,
    validation: 300,
    test: 500,
    sourceTokens: 80,
    targetTokens: 32,
    plainSummaries: true,
  },
  model: { pretrained: 'starter' },
  encoders: [],
  arms: [{ name: 'before', schedule: [] }, { name: 'after' }],
  schedule: [{ name: 'Fine-tuning', epochs: 3, learningRate: 3e-4, validations: 6 }],
  decoding: { ...THESIS_DECODING, maxTokens: 32, repetitionPenalty: 1.8 },
} satisfies ExperimentInput;

const finetuneWriter = {
  ...finetune,
  name: 'finetune-writer',
  data: {
    ...finetune.data,
    train: 800,
    validation: 64,
    test: 64,
    target: 'sections',
    sourceTokens: 320,
    targetTokens: 128,
    wellWritten: true,
  },
  model: { pretrained: 'writer' },
  schedule: [{ name: 'Fine-tuning', batchSize: 4, learningRate: 2e-4, validations: 1 }],
  decoding: {
    ...THESIS_DECODING,
    maxTokens: 40,
    lengthPenalty: 1,
    repetitionPenalty: 1,
    minConfidence: 0.45,
    minParameterConfidence: 0.55,
  },
  retrievalRows: 2,
} satisfies ExperimentInput;

const pretrained = {
  ...quickstart,
  name: 'pretrained',
  data: {
    ...quickstart.data,
    train: 800,
    validation: 48,
    test: 350,
    sourceTokens: 128,
    targetTokens: 32,
    plainSummaries: true,
  },
  model: { pretrained: 'HuggingFaceTB/SmolLM2-135M-Instruct', lora: { rank: 16 } },
  encoders: quickstart.encoders.map((encoder) => ({
    ...encoder,
    pairs: 100,
    batchSize: 8,
    learningRate: 1e-4,
    validations: 1,
  })),
  schedule: stagedSchedule(
    { epochs: 1, batchSize: 8, validations: 1 },
    { epochs: 0.1 },
    [6e-4, 6e-5, 6e-5, 4e-5],
  ),
  decoding: { ...THESIS_DECODING, maxTokens: 32 },
  retrievalRows: 64,
} satisfies ExperimentInput;

export const PRESETS = {
  quickstart,
  finetune,
  'finetune-writer': finetuneWriter,
  pretrained,
  small,
  thesis,
};
export type PresetName = keyof typeof PRESETS;

export const PRESET_NOTES: Record<PresetName, string> = {
  quickstart:
    'Every stage of the thesis on a tiny model and the standard library. Needs no GPU and no download.',
  finetune:
    'Adapts the starter model to your own data, with scores before and after. Takes minutes on a CPU.',
  'finetune-writer':
    'Goes on training the writer’s adapter on your own data, with scores before and after. Downloads 724 MB.',
  pretrained:
    'The three arms as LoRA adapters on SmolLM2-135M. Downloads 270 MB, and takes about an hour on two CPU cores.',
  small:
    'The three arms on a 10M-parameter model trained from scratch on CodeXGLUE. Sized for a laptop GPU.',
  thesis:
    'The thesis at its real size, from CodeBERT. Needs an 8 GB GPU and 16 GB of disk, and downloads about 3 GB.',
};
