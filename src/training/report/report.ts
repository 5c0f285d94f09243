// The shape of report.json, and of the test rows that go with it.
import type { Dropped } from '../../data/pairs';
import type { SplitName } from '../../data/rows';
import type { SplitUnit } from '../../data/splits';
import type { BackendName } from '../../engine/device';
import type { Compared, Interval } from '../../metrics/bootstrap';
import type { SpaceMetrics } from '../../metrics/embeddingSpace';
import type { Metrics } from '../../metrics/scores';
import type { BaseReference } from '../../model/files/peft';
import type { Departure } from '../experiment/differences';
import type { Experiment } from '../experiment/schema';
import type { MemoryPlan } from '../objectives/objective';

export type Intervals = Partial<Record<Compared, Interval>>;

export interface SystemReport {
  name: string;
  /** The mean over seeds. */
  metrics: Metrics;
  intervals: Intervals;
}

/** Mean cross-entropy of the validation split's tokens. */
export type Losses = Record<'initialLoss' | 'finalLoss' | 'shuffledLoss', number>;

export type ValidationScores = Record<'rougeL' | 'smoothedBleu' | 'retrievalMrr', number>;

export interface ArmReport extends SystemReport, Losses {
  space: SpaceMetrics;
  /** Only in a run of a sweep. */
  validation?: ValidationScores;
  /** The standard deviation over seeds, if there are several. */
  spread?: Metrics;
  seeds: ({ seed: number; metrics: Metrics } & Losses)[];
}

export interface TestRow {
  path: string;
  name: string;
  code: string;
  reference: string;
  outputs: {
    system: string;
    seed?: number;
    prediction: string;
    rougeL: number;
    smoothedBleu: number;
  }[];
}

export interface Report {
  format: 1;
  version: string;
  browser: string;
  backend: BackendName;
  adapter: string;
  fit: MemoryPlan;
  experiment: Experiment;
  seeds: number[];
  hashes: { data: string; tokenizer: string; weights: string | null };
  parameters: number;
  /** With LoRA: how many of the parameters train, and what the rest are. */
  lora?: { parameters: number; base: BaseReference; baseBits?: number };
  /** `overlap` counts the test functions that the starting weights had been trained on. */
  data: Record<SplitName, number> & { unit: SplitUnit; dropped: Dropped; overlap: number };
  arms: ArmReport[];
  baselines: SystemReport[];
  /** How far `name` exceeds `versus`. */
  differences: { name: string; versus: string; intervals: Intervals }[];
  encoders: { name: string; note?: string; space: SpaceMetrics; intervals: Intervals }[];
  examples: TestRow[];
  departures: Departure[];
}

/** Why a replay is refused. `subject` ends in its verb, as "The data has" does. */
export const changedSinceReport = (subject: string): Error =>
  new Error(
    `${subject} changed since the report was made, so its scores cannot be reproduced. Add --allow-changes to run it all the same.`,
  );
