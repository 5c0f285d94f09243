// The records of models that the lab did not train. The page lists them without loading a reader.
import { Table, type StoredRecord } from './database';

export interface StoredModel extends StoredRecord {
  name: string;
  /** Files that the hub was asked for and does not have. */
  absent: string[];
}

export const models = new Table<StoredModel>('model');
