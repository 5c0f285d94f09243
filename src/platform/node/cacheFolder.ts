import { homedir } from 'node:os';
import { join } from 'node:path';

export const userCache = (): string => process.env.XDG_CACHE_HOME || join(homedir(), '.cache');

/** What lies here can be deleted at any time. */
export const cacheFolder = (): string => join(userCache(), 'docstring-lab');
