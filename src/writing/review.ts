// A person's progress through a project's suggestions, as it is stored.
import type { Framing } from '../conventions/conventions';
import type { RuleCounts } from '../conventions/rules';
import type { Problem } from '../data/rows';
import type { Subject } from '../python/functions';
import { USUAL_LAYOUT, type Style } from '../python/layout';
import type { Wording } from '../python/styles';
import { Table, type StoredRecord } from '../storage/database';
import type { Draft } from './drafting';
import type { Gap } from './gaps';
import type { JudgedDefinition } from './project';

/** A function, a class or a module, and where it is. */
export interface Placed extends Subject {
  /** The same for as long as the function's place and code are. */
  key: string;
  path: string;
  name: string;
}

/** Reviews of earlier releases store no `framing`. */
export interface SourceFile {
  path: string;
  /** As it is on disk, BOM and all. */
  text: string;
  definitions: JudgedDefinition[];
  framing?: Framing;
}

export type KeyedGap = Gap & Placed;

/** Reviews of earlier releases store no layout. The style is the one that the person chose. */
export const inStyle = <Stored extends Partial<Pick<Gap, 'layout' | 'indent'>>>(
  gap: Stored,
  style: Style,
) => ({
  ...gap,
  indent: gap.indent ?? 4,
  layout: { ...USUAL_LAYOUT, ...gap.layout, style },
});

export interface Suggestion extends Wording, Pick<Draft, 'withheld'> {
  confidence: number;
  decision?: 'accepted' | 'edited' | 'rejected';
  /** Whether the code has changed since the decision. */
  changed?: boolean;
  /** Whether it is another model's, and so is to be written again unless it is decided. */
  stale?: boolean;
}

export interface Review extends StoredRecord {
  /** The record's id: the folder's name, with a number if another project's folder has it too. */
  name: string;
  openedAt: number;
  style: Style;
  model: string;
  /** The run that fine-tuned the model. */
  run?: string;
  /** The last such run whose verdict has been acted on. */
  judgedRun?: string;
  documented: number;
  /** How many definitions each rule leaves without a docstring. */
  leftAlone?: RuleCounts;
  /** The project's own threshold, in place of the model's. */
  minConfidence?: number;
  problems: Problem[];
  suggestions: Partial<Record<string, Suggestion>>;
}

export const reviews = new Table<Review>('review');

export const isTaken = (suggestion?: Suggestion): suggestion is Suggestion =>
  suggestion?.decision === 'accepted' || suggestion?.decision === 'edited';
