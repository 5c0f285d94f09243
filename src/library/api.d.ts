// The package's public interface, for Node and the browser. It is shipped as it stands.
import type * as tfjs from '@tensorflow/tfjs-core';

export interface PythonFunction {
  /** After the names of any classes around it. */
  name: string;
  line: number;
  /** Without its docstring. */
  code: string;
  docstring: string | null;
  /** The docstring's first paragraph. */
  summary: string | null;
}

/** The functions of a Python file's text, but for any with a syntax error. */
export function readFunctions(source: string): Promise<PythonFunction[]>;

export interface Scores {
  n: number;
  rougeL: number;
  sacreBleu: number;
  smoothedBleu: number;
  meteor: number;
  /** In words. */
  meanLength: number;
  /** The share of predictions that differ. */
  distinct: number;
}

export function score(
  predictions: readonly string[],
  references: readonly string[],
): Promise<Scores>;

/** The files of a model's or an adapter's folder, by name. */
export type ModelFiles = Record<string, Uint8Array>;

export interface LoadOptions {
  /** Freezes the weights, and holds them in this many bits. */
  bits?: 32 | 16 | 8 | 4;
  /** Freezes the weights, and adds an adapter to train. An adapter that is loaded needs none. */
  lora?: {
    rank?: number;
    alpha?: number;
    layers?: 'all' | number | number[];
    projections?: 'all' | string[];
  };
}

/** `model` is `starter`, `writer`, `encoder`, a name on the hub, what `save` gave, or in Node a path. */
export function loadModel(model: string | ModelFiles, options?: LoadOptions): Promise<Model>;

export interface Settings {
  /** `auto` takes WebGPU only on real hardware. */
  backend?: 'auto' | 'webgpu' | 'wasm';
  /** In the browser: the hub or its mirror. Node reads `HF_ENDPOINT`. */
  hub?: string;
  /** In the browser: where a copy of the package's `dist/app/` is served, if a bundler has moved the library. */
  assets?: string | URL;
}

/** Must come before the first model is loaded. */
export function configure(settings: Settings): void;

export interface Written {
  summary: string;
  /** With its sections, from a model that writes those. */
  docstring: string;
  /** From 0 to 1. */
  confidence: number;
  /** Why the lab would not offer it, if it would not. */
  withheld?: string;
}

/**
 * What a model is given, and what an objective then gets for a batch of them: for `code` or `text`,
 * unit vectors, `[rows, width]`; for both, the summary's log-probability given the code, `[rows]`.
 */
export type Input = { code: string } | { text: string } | { code: string; summary: string };

export interface Objective<Row, Name extends string> {
  /** Every row must give the same names and kinds. */
  inputs: (row: Row) => Record<Name, Input>;
  /** The batch's loss, by TensorFlow.js's ops, which also find its gradient. */
  loss: (outputs: Record<Name, tfjs.Tensor>, tf: typeof tfjs) => tfjs.Tensor;
}

export interface TrainOptions {
  /** 1 by default. It may be a fraction. */
  epochs?: number;
  /** 16 by default. */
  batchSize?: number;
  /** AdamW's peak rate, after a warm-up and before a linear fall. 1e-4 by default. */
  learningRate?: number;
  /** Decides the order of the rows. */
  seed?: number;
  /** May throw, which stops the training. */
  onStep?: (step: number, steps: number, loss: number) => void;
}

/** Its methods take turns, so they may be called without waiting. */
export interface Model {
  /** The length of its vectors. */
  readonly width: number;
  /** Unit vectors. Code is given without its docstring. */
  embedCode(codes: readonly string[]): Promise<Float32Array[]>;
  embedText(texts: readonly string[]): Promise<Float32Array[]>;
  write(codes: readonly string[]): Promise<Written[]>;
  /** Changes the model in place, with no dropout. Resolves to each step's loss. */
  train<Row, Name extends string>(
    rows: readonly Row[],
    objective: Objective<Row, Name>,
    options?: TrainOptions,
  ): Promise<number[]>;
  /** A folder that the app and the command line open. */
  save(): Promise<ModelFiles>;
  dispose(): Promise<void>;
}
