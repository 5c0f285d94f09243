// What training, decoding, the map and the benchmark know of a model, whatever its family.
import { allocate, type Matrix, type Span } from '../engine/matrix';
import type { AttentionShape } from '../engine/ops/attention/types';
import { crossEntropy } from '../engine/ops/crossEntropy';
import type { Linear } from '../engine/ops/linear';
import { matmul } from '../engine/ops/matmul';
import type { Copy } from '../engine/ops/pointer/types';
import { meanPool } from '../engine/ops/pooling';
import type { Parameters } from '../engine/parameters';
import type { Pass } from '../engine/pass';
import type { Architecture } from './architecture';
import { pack, type Packed, type Tokens } from './packing';

export interface Example {
  source: Tokens;
  /** Ends with a token that ends an output. */
  target: Tokens;
}

/** The hidden states that reading some examples gives, and the rows of each one's source. */
export interface Encoded {
  states: Matrix;
  sources: Span[];
}

/** `[tokens, width]`, ready for the head, and the copy head's terms if there is one. */
export interface Prediction {
  hidden: Matrix;
  copy?: Copy;
}

/**
 * Is shown the layers whose attention says most about what was read. For one example, the last rows
 * of `q` predict its target, and the first rows of `k` are its source.
 */
export type AttentionObserver = (q: Matrix, k: Matrix, shape: AttentionShape) => void;

/** Writes a token at a time for a changing list of sequences, from a key/value cache. */
export interface DecodeSession {
  /**
   * Adds a sequence for each prompt, and returns what each one's output follows. The last of those
   * tokens is what its first step must be given.
   */
  prefill(prompts: readonly Tokens[]): readonly Tokens[];
  /** Gives each sequence its token, of `[sequences, 1]`. Returns logits, `[sequences, vocabulary]`. */
  step(ids: Matrix): { logits: Matrix; copy?: Copy };
  /** The i-th sequence becomes what the `parents[i]`-th was. One may be taken any number of times. */
  select(parents: readonly number[]): void;
  dispose(): void;
}

/** The part of a model that embeds. */
export type Encoder = Pick<Model, 'architecture' | 'parameters' | 'hiddenStates' | 'pool'>;

export abstract class Model {
  /** From hidden states to the vocabulary. */
  abstract readonly head: Linear;
  /** What one token takes in a `DecodeSession`. */
  abstract readonly kvCacheBytes: number;
  /** The most tokens that it has positions to write. */
  readonly longestOutput: number = Infinity;

  constructor(
    readonly architecture: Architecture,
    readonly parameters: Parameters,
  ) {}

  /** `[tokens, width]`: the last layer of the encoder, or of the decoder where there is no other. */
  abstract hiddenStates(pass: Pass, batch: Packed): Matrix;
  /** The first half of teacher forcing, whose states a contrastive loss can share. */
  abstract encode(pass: Pass, examples: readonly Example[], observe?: AttentionObserver): Encoded;
  /** The second half: a row for each target token, given the true tokens before it. */
  abstract decode(
    pass: Pass,
    examples: readonly Example[],
    encoded: Encoded,
    observe?: AttentionObserver,
  ): Prediction;
  /** `capacity` is the most tokens that its sequences will hold between them. */
  abstract startDecoding(capacity: number): DecodeSession;

  /** The mean of each sequence's hidden states: `[sequences, width]`. */
  pool(pass: Pass, sequences: readonly Tokens[]): Matrix {
    const batch = pack(sequences);
    return meanPool(pass, this.hiddenStates(pass, batch), batch.spans);
  }

  /** Each target token's loss, `[tokens, 1]`. A tape gets the gradient of their sum times `scale`. */
  losses(
    pass: Pass,
    examples: readonly Example[],
    scale = 1,
    encoded = this.encode(pass, examples),
  ): Matrix {
    const { hidden, copy } = this.decode(pass, examples, encoded);
    const labels = pack(examples.map(({ target }) => target)).ids;
    return crossEntropy(pass, hidden, this.head, labels, { copy, scale });
  }

  logits(hidden: Matrix): Matrix {
    const { weight, bias } = this.head;
    const out = allocate(hidden.rows, weight.rows);
    matmul({ a: hidden, b: weight.value, transposeB: true, bias: bias?.value, out });
    return out;
  }
}
