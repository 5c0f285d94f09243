// What the lab needs to know of a family of models, beside its forward pass.
import type { Fields } from '../data/sources/records';
import type { ReadText } from '../data/tokenizer/files';
import type { Tokenizer } from '../data/tokenizer/tokenizer';
import type { Architecture } from './architecture';
import type { Declarations } from './declarations';
import type { StoredTensor, TensorFile } from './files/tensors';
import type { Model } from './model';

/** In tokens. */
export type SequenceLengths = Record<'source' | 'target', number>;

/** Floating-point operations in the forward pass of one example. */
export interface Flops {
  /** In the layers that a schedule may freeze, and how many they are. */
  lower: number;
  lowerLayers: number;
  /** In the rest. */
  upper: number;
  /** In embedding its source. */
  pooling: number;
}

export interface ParsedConfig<Own extends Architecture> {
  architecture: Own;
  /** Modules that such a checkpoint has no trained weights for. They train in full, even beside LoRA. */
  newModules: string[];
}

export interface ModelFamily<Own extends Architecture = Architecture> {
  name: string;
  /** Its values of `model_type`. */
  types: string[];
  /** PEFT's `task_type`. */
  task: 'CAUSAL_LM' | 'SEQ_2_SEQ_LM';
  /** Whether its activations are known to stay within f16's range. */
  fitsF16: boolean;
  parseConfig(json: Fields): ParsedConfig<Own>;
  /** `original` is the config.json that the model came with, if any. */
  writeConfig(architecture: Own, original: Fields): Fields;
  /** A saved encoder with no decoder, as Transformers lays one out. */
  encoderAlone?(config: Fields, tensors: TensorFile): { config: Fields; tensors: TensorFile };
  /** The ids that Transformers' `generate` needs, beside those that end an output. */
  tokenIds(architecture: Own): Record<string, number>;
  openTokenizer(read: ReadText, architecture: Own, splitIdentifiers: boolean): Promise<Tokenizer>;
  /** A parameter's values, under whichever name a checkpoint has them. */
  findTensor(
    tensors: TensorFile,
    name: string,
    config: ParsedConfig<Own>,
  ): StoredTensor | undefined;
  build(architecture: Own, declare: Declarations): Model;
  /** The longest source and target that it has positions for. */
  limits(architecture: Own): SequenceLengths;
  flops(architecture: Own, lengths: SequenceLengths, beams: number): Flops;
}
