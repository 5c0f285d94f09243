// The records of models that the lab did not train. The page lists them without loading a reader.
import { Table, type StoredRecord } from './database';

export interface StoredModel extends StoredRecord {
  /** On the hub, or of its folder. */
  name: string;
  /** What screens call it, in place of that. */
  label?: string;
  createdAt?: number;
  /** Files that the hub was asked for and does not have. */
  absent: string[];
  /** The hub's commit that its files are from, if the hub said. */
  commit?: string;
  /** Set for a download that a person added, which screens then offer. */
  added?: boolean;
  /** Set for the writer's base, once it is whole and has been checked against the adapter. */
  servesWriter?: boolean;
}

export const models = new Table<StoredModel>('model');

export const labelOf = ({ label, name }: Pick<StoredModel, 'label' | 'name'>): string =>
  label ?? name;

const SHIPPED_MODELS = ['starter', 'writer', 'encoder'] as const;
export type ShippedModel = (typeof SHIPPED_MODELS)[number];

export const isShipped = (name: string): name is ShippedModel =>
  SHIPPED_MODELS.some((shipped) => shipped === name);

/** What the writer's adapter needs from the hub, and the size of its weights. */
export const WRITER_BASE = { name: 'HuggingFaceTB/SmolLM2-360M', bytes: 723_674_912 };

/** `owner/name`, perhaps with `@revision`. */
export const isHubName = (name: string): boolean => /^\w[\w.-]*\/\w[\w.-]*(@[\w./-]+)?$/.test(name);

export const describeDownload = (file: string, done: number, total: number): string =>
  `Downloading ${file}: ${Math.round(done / 1e6)} of ${Math.round(total / 1e6)} MB`;
