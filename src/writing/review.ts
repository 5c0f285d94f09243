// A person's progress through a project's suggestions, as it is stored.
import type { Problem } from '../data/rows';
import type { Signature } from '../python/signature';
import type { Style } from '../python/styles';
import { Table, type StoredRecord } from '../storage/database';

/** A function that lacks a docstring. */
export interface Gap {
  /** The same for as long as the function's code is. */
  key: string;
  path: string;
  name: string;
  line: number;
  code: string;
  signature: Signature;
}

export interface Suggestion {
  text: string;
  confidence: number;
  decision?: 'accepted' | 'edited' | 'rejected';
}

export interface Review extends StoredRecord {
  /** The folder's name, which is also the record's id. */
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
