// Keeps the outcome of the GPU's check from one command to the next, as their browsers keep nothing.
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';

import { dirname, join } from 'node:path';
import type { RememberedChecks } from '../doctor/rememberedChecks';

import { cacheFolder } from './cacheFolder';

const cacheFile = () => join(cacheFolder(), 'adapters.json');

/** A cache that cannot be read or written only means another check. */
export const readAdapterCache = (): Promise<RememberedChecks> =>
  readFile(cacheFile(), 'utf8')
    .then((text) => JSON.parse(text) as RememberedChecks)
    .catch(() => []);

export const writeAdapterCache = (checks: RememberedChecks): Promise<void> =>
  mkdir(dirname(cacheFile()), { recursive: true })
    .then(() => writeFile(cacheFile(), JSON.stringify(checks)))
    .catch(() => undefined);

export const clearAdapterCache = (): Promise<void> =>
  rm(cacheFile(), { force: true }).catch(() => undefined);
