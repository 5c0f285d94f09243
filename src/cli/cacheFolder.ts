import { homedir } from 'node:os';
import { join } from 'node:path';

/** What lies here can be deleted at any time. None of it is a user's code. */
export const cacheFolder = (): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'docstring-lab');
