// What run.js has had Python record.
import { existsSync, openAsBlob, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromBlob } from '../../src/data/sources/bytes';

export const recorded = (name) => JSON.parse(readFileSync(`.venv/records/${name}.json`, 'utf8'));
export const folderAt = (path) => ({
  label: path,
  file: async (name) =>
    existsSync(join(path, name)) ? fromBlob(await openAsBlob(join(path, name))) : undefined,
});
