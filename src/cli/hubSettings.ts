// The environment variables that Hugging Face's own libraries read.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_HUB } from '../data/hub/client';
import { userCache } from '../platform/node/cacheFolder';

export interface HubSettings {
  endpoint: string;
  /** The folder that holds a folder for each model. */
  cache: string;
  token?: string;
  offline: boolean;
}

const expanded = (path?: string) => path?.replace(/^~(?=$|[/\\])/, homedir());

export function hubSettings(env = process.env): HubSettings {
  const home = expanded(env.HF_HOME) || join(userCache(), 'huggingface');
  const tokenFile = expanded(env.HF_TOKEN_PATH) || join(home, 'token');
  const token = env.HF_TOKEN || (existsSync(tokenFile) ? readFileSync(tokenFile, 'utf8') : '');
  return {
    endpoint: env.HF_ENDPOINT || DEFAULT_HUB,
    cache: expanded(env.HF_HUB_CACHE) || join(home, 'hub'),
    token: token.trim() || undefined,
    offline: /^(1|on|yes|true)$/i.test(env.HF_HUB_OFFLINE ?? ''),
  };
}
