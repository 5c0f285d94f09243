// The one IndexedDB store. It holds records, each with a format version, and the chunks of files.
import { createStore, del, get, promisifyRequest, set } from 'idb-keyval';

/** Raise this, and give the table a migration, whenever a stored shape changes. */
export const FORMAT = 3;

/** A file's contents, as the hashes of its chunks in order. */
export interface StoredFile {
  size: number;
  chunks: string[];
}

/** A record's `files` are what keeps their chunks from being collected. */
export interface StoredRecord {
  files: Partial<Record<string, StoredFile>>;
}

export type Kind = 'run' | 'stage' | 'dataset' | 'model' | 'review' | 'map';
export const KINDS: Kind[] = ['run', 'stage', 'dataset', 'model', 'review', 'map'];

export const store = createStore('docstring-lab', 'records');

export const keysUnder = (prefix: string): IDBKeyRange =>
  IDBKeyRange.bound(`${prefix}/`, `${prefix}0`, false, true);

/** Takes a value of an earlier format to the present one. */
export type Migration<Value> = (value: Value) => Value;

/** Brings a record of any released format up to the present one. */
export function upgrade<Value>(
  { format, value }: { format: number; value: Value },
  migrate?: Migration<Value>,
): Value {
  if (format > FORMAT)
    throw new Error(
      `This was stored by a newer version of the lab (format ${format}). Update the lab to open it.`,
    );
  return format < FORMAT && migrate ? migrate(value) : value;
}

function explainFullDisk(cause: unknown): never {
  if (!(cause instanceof Error) || cause.name !== 'QuotaExceededError') throw cause;
  throw new Error(
    "The browser's storage is full. Free some disk or delete runs under Storage, then resume.",
    { cause },
  );
}

export function write(key: string, value: unknown): Promise<void> {
  return set(key, value, store).catch(explainFullDisk);
}

export class Table<Value extends StoredRecord> {
  constructor(
    readonly kind: Kind,
    private readonly migrate?: Migration<Value>,
  ) {}

  async get(id: string): Promise<Value | undefined> {
    const stored = await get<{ format: number; value: Value }>(`${this.kind}/${id}`, store);
    return stored && upgrade(stored, this.migrate);
  }

  put(id: string, value: Value): Promise<void> {
    return write(`${this.kind}/${id}`, { format: FORMAT, value });
  }

  /** In one transaction. A record that is gone stays gone. */
  update(id: string, change: (value: Value) => Value): Promise<void> {
    return store('readwrite', (objects) => {
      const key = `${this.kind}/${id}`;
      const reading = objects.get(key) as IDBRequest<{ format: number; value: Value } | undefined>;
      reading.onsuccess = () =>
        reading.result &&
        objects.put({ format: FORMAT, value: change(upgrade(reading.result, this.migrate)) }, key);
      return promisifyRequest(objects.transaction);
    }).catch(explainFullDisk);
  }

  delete(id: string): Promise<void> {
    return del(`${this.kind}/${id}`, store);
  }

  async entries(): Promise<[string, Value][]> {
    const range = keysUnder(this.kind);
    const [keys, values] = await store('readonly', (objects) =>
      Promise.all([
        promisifyRequest(objects.getAllKeys(range)),
        promisifyRequest<{ format: number; value: Value }[]>(objects.getAll(range)),
      ]),
    );
    return values.map((stored, index) => [
      (keys[index] as string).slice(this.kind.length + 1),
      upgrade(stored, this.migrate),
    ]);
  }
}
