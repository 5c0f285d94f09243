// What the benchmark times: models, batches and tasks, the same for every subject.
import type { Decoding } from '../decoding/settings';
import type { BackendName } from '../engine/device';
import { Random } from '../engine/random';
import type { Example } from '../model/model';
import { END, START, type RobertaArchitecture } from '../model/roberta/config';

const size = (
  vocabulary: number,
  width: number,
  heads: number,
  layers: number,
  sourceTokens: number,
) => ({
  sourceTokens,
  architecture: {
    ...{
      vocabulary,
      width,
      heads,
      feedForward: 4 * width,
      encoderLayers: layers,
      decoderLayers: layers,
      positions: sourceTokens + 2,
    },
    ...{ epsilon: 1e-5, dropout: 0, preNorm: false, sharedEmbeddings: false, copyHead: false },
  } satisfies RobertaArchitecture,
});

/** Targets are a quarter as long as sources, as in the thesis. */
export const SIZES = {
  micro: size(512, 32, 2, 1, 64),
  tiny: size(4096, 128, 4, 2, 128),
  small: size(8192, 256, 8, 4, 256),
  codebert: size(50_265, 768, 12, 12, 256),
};

export const TASKS = [
  'training',
  'training-real-lengths',
  'stage-a',
  'contrastive',
  'embedding',
  'beam-one',
  'beam-batch',
] as const;
export const SUBJECTS = ['lab', 'tfjs', 'jax-js'] as const;
/** `auto` trains the lab in mixed precision where the adapter has f16. Its peers have only f32. */
export const PRECISIONS = ['auto', 'f32'] as const;
export type Precision = (typeof PRECISIONS)[number];

export interface Case {
  backend: BackendName;
  size: keyof typeof SIZES;
  task: (typeof TASKS)[number];
}

export const nameOf = ({ backend, size: model, task }: Case): string =>
  `${backend}/${model}/${task}`;

/** One run of a task. It resolves to a figure on which every subject must agree. */
export type Task = () => Promise<number>;

export interface Prepared {
  task: Task;
  /** The formats that it computes in, as its row names them. */
  precision: string;
}

export const SEED = 1;
export const LEARNING_RATE = 1e-4;
/** The largest norm of a step's gradients. */
export const CLIP = 1;
export const MARGIN = 0.3;

/** The middle of each eighth of CodeXGLUE's test rows, in RoBERTa's tokens, cut at 256 and 64. */
export const REAL_LENGTHS = {
  source: [39, 54, 69, 95, 123, 168, 237, 256],
  target: [6, 8, 10, 11, 13, 14, 17, 25],
};

export function batchOf({ size: model, task }: Case): Example[] {
  const { architecture, sourceTokens } = SIZES[model];
  const random = new Random('bench');
  const words = (length: number) =>
    Array.from(
      { length: Math.round((length * sourceTokens) / 256) },
      () => 4 + random.below(architecture.vocabulary - 4),
    );
  const full = task === 'training' || task === 'stage-a';
  const batch = REAL_LENGTHS.source.map((length, row) => ({
    source: [START, ...words(full ? 256 : length).slice(2), END],
    target: [...words(full ? 64 : REAL_LENGTHS.target[row]).slice(1), END],
  }));
  return task === 'beam-one' ? batch.slice(4, 5) : batch;
}

/** The steep length penalty takes every search to CodeXGLUE's mean length. */
export const DECODING: Decoding = {
  beams: 4,
  maxTokens: 15,
  lengthPenalty: 5,
  repetitionPenalty: 1,
  earlyStopping: false,
};

export const STOPPING = { endIds: [END], minTokens: 0 };
