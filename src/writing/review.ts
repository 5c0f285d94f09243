// A person's progress through a project's suggestions, as it is stored.
import type { Problem } from '../data/rows';
import type { Subject } from '../python/functions';
import type { Signature } from '../python/signature';
import type { Style, Wording } from '../python/styles';
import { Table, type StoredRecord } from '../storage/database';
import type { Draft } from './drafting';

/** A function, a class or a module, and where it is. */
export interface Placed extends Subject {
  /** The same for as long as the function's place and code are. */
  key: string;
  path: string;
  name: string;
}

/** One that lacks a docstring. */
export interface Gap extends Placed {
  line: number;
  signature: Signature;
}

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
  documented: number;
  problems: Problem[];
  suggestions: Partial<Record<string, Suggestion>>;
}

export const reviews = new Table<Review>('review');

export const isTaken = (suggestion?: Suggestion): suggestion is Suggestion =>
  suggestion?.decision === 'accepted' || suggestion?.decision === 'edited';
