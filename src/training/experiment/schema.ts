// An experiment is one JSON document. Its defaults are the thesis's settings, and ours where the
// thesis is silent; docs/experiments.md says which is which.
import { z } from 'zod';
import { sourceSchema } from '../../data/source';
import { SMALLEST_VOCABULARY } from '../../data/tokenizer/learn';
import { decodingSchema } from '../../decoding/settings';
import { dropoutSchema, layersSchema } from '../../model/architecture';
import { loraSchema } from '../../model/loraSettings';
import { robertaSchema } from '../../model/roberta/config';
import { CHOICES } from './options';

export const LONGEST_NAME = 80;

const name = z.string().trim().min(1).max(LONGEST_NAME);
const count = z.int().min(1);
const seed = z
  .int()
  .min(0)
  .max(2 ** 31);

const training = {
  epochs: z.number().positive().max(1000).default(1),
  batchSize: count.max(4096).default(16),
  optimizer: z.enum(CHOICES.optimizer).default('adamw'),
  learningRate: z.number().positive().max(1).default(2e-5),
  /** The share of steps over which the rate rises, before it falls linearly to zero. */
  warmup: z.number().min(0).max(1).default(0.05),
  weightDecay: z.number().min(0).max(1).default(0.01),
  clip: z.number().positive().default(1),
  /** How often the stage is validated. It ends with the weights that did best. */
  validations: count.max(100).default(4),
};
export const trainingSchema = z.strictObject(training);
const temperature = z.number().min(0.005).max(1).default(0.05);

/**
 * What chooses the examples in a prompt: `random`, `tf-idf`, one of the experiment's encoders, or any
 * model. From a list, each seed takes the next. Null shows no examples.
 */
const examples = z
  .union([z.string().min(1), z.array(z.string().min(1)).min(1)], {
    error: 'expected a name, or a list of them',
  })
  .nullable()
  .default(null);

const encoderSchema = z.strictObject({
  name,
  /** The encoder that this one continues. Null starts from the model's own weights. */
  from: name.nullable().default(null),
  objective: z.enum(CHOICES.objective),
  /** Null takes the experiment's own data. */
  source: sourceSchema.nullable().default(null),
  pairs: count.min(4).default(50_000),
  positives: z.enum(CHOICES.positives).default('tf-idf'),
  negatives: z.enum(CHOICES.negatives).default('random'),
  margin: z.number().positive().max(2).default(0.3),
  temperature,
  ...training,
  batchSize: count.min(2).max(4096).default(16),
});

const phaseSchema = z.strictObject({
  name,
  /** How many of the encoder's top layers learn, beside the decoder. See docs/thesis.md for a model with no encoder. */
  unfreezeTopLayers: z
    .union([z.literal('all'), z.int().min(0)], { error: 'expected "all" or a number of layers' })
    .default('all'),
  /** The weight of InfoNCE between code and summary, trained jointly with generation. */
  contrastiveWeight: z.number().min(0).max(100).default(0),
  temperature,
  examples,
  ...training,
});

const armSchema = z.strictObject({
  name,
  encoder: name.nullable().default(null),
  examples,
  /** Null follows the experiment's schedule. An empty one scores the starting weights. */
  schedule: z.array(phaseSchema).nullable().default(null),
});

export const scratchSchema = robertaSchema
  .omit({ positions: true, epsilon: true })
  .extend({
    vocabulary: robertaSchema.shape.vocabulary.min(SMALLEST_VOCABULARY),
    splitIdentifiers: z.boolean(),
    pretrained: z.null().default(null),
  })
  .refine(({ width, heads }) => width % heads === 0, {
    path: ['heads'],
    error: 'must divide the width',
  });

const pretrainedSchema = z.strictObject({
  pretrained: z.string().min(1),
  /** Null keeps what the checkpoint has. Fewer layers keeps its lowest ones. */
  encoderLayers: layersSchema.nullable().default(null),
  decoderLayers: layersSchema.nullable().default(null),
  dropout: dropoutSchema.nullable().default(null),
  /** Null trains the model's own weights. */
  lora: loraSchema.nullable().default(null),
});

/** CodeSearchNet's convention: each query is ranked among a thousand functions. */
export const USUAL_RETRIEVAL_ROWS = 1000;

/** The values to try, by the path of their setting. */
const gridSchema = z.record(z.string().min(1), z.array(z.unknown()).min(1));

const fields = {
  name,
  seed,
  /** Runs everything with this many consecutive seeds. */
  repeats: count.max(20),
  data: z.strictObject({
    source: sourceSchema,
    train: count,
    validation: count,
    test: count,
    target: z.enum(CHOICES.target),
    language: z.enum(CHOICES.language).default('python'),
    sourceTokens: count.min(4).max(4096),
    targetTokens: count.min(2).max(512),
    removeDuplicates: z.boolean(),
    /** The most training rows that one project may give. */
    perProject: count.nullable(),
    /** Strips markup from the summaries that are learned from. Test references stay as written. */
    plainSummaries: z.boolean(),
    /** Learns only from short, plain sentences that name nothing outside the code. */
    wellWritten: z.boolean().optional(),
    /** Decides the splits and samples, which stay the same whatever the training seed. */
    seed,
  }),
  encoders: z.array(encoderSchema),
  examples: z
    .strictObject({
      count: count.max(8).default(2),
      /** Where an example's code is cut. */
      tokens: count.min(16).max(1024).default(64),
      /** The most functions of one project that they are chosen from. */
      pool: count.default(2000),
      /** The share of training rows that are shown none, so that the model can do without. */
      dropout: dropoutSchema.default(0),
    })
    .prefault({}),
  arms: z.array(armSchema).min(1),
  schedule: z.array(phaseSchema),
  decoding: decodingSchema,
  /** How many test functions each encoder is measured on, at most. */
  retrievalRows: count.min(2).default(USUAL_RETRIEVAL_ROWS),
  bertScore: z.strictObject({ model: z.string().min(1), layer: layersSchema }).nullable(),
  memory: z.strictObject({
    budgetGb: z.number().positive(),
    precision: z.enum(CHOICES.precision),
    /** Null fits these two to the budget. */
    microBatchTokens: count.nullable(),
    checkpointing: z.boolean().nullable(),
  }),
  sweep: gridSchema.default({}),
  /** The figure on the validation split by which a sweep's best point is chosen. */
  selectBy: z.enum(CHOICES.selectBy).default('rougeL'),
  /** Set by the lab in each run of a sweep. */
  sweepPoint: z
    .strictObject({ name, grid: gridSchema, index: z.int().min(0) })
    .nullable()
    .default(null),
};

/** Two schemas, not one with a union, so that an error names the field that is wrong. */
export const SCHEMAS = {
  scratch: z.strictObject({ ...fields, model: scratchSchema }),
  pretrained: z.strictObject({ ...fields, model: pretrainedSchema }),
};

type Schema = (typeof SCHEMAS)[keyof typeof SCHEMAS];
export type ExperimentInput = z.input<Schema>;
export type Experiment = Omit<z.infer<Schema>, 'model'> & { model: z.infer<Schema>['model'] };
export type EncoderSettings = z.infer<typeof encoderSchema>;
export type Phase = z.infer<typeof phaseSchema>;
export type RetrieverName = z.infer<typeof examples>;
export type Grid = z.infer<typeof gridSchema>;
export type SelectBy = Experiment['selectBy'];
export type Arm = z.infer<typeof armSchema>;
export type TrainingSettings = Pick<Phase, keyof typeof training>;
