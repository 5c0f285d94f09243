// The work at real sizes that every subject of the comparison is given.
import type { BackendName } from '../../engine/device';
import type { Example } from '../../model/model';
import type { Tokens } from '../../model/packing';

export interface Prompt {
  tokens: Tokens;
  /** The same, for a writer that takes only text. */
  text: string;
}

export interface WritingJob {
  backend: BackendName;
  /** The address of the model's folder, which also holds its GGUF and ONNX exports. */
  model: string;
  prompts: Prompt[];
  /** Written once before the clock starts. */
  warmUp: Prompt[];
  /** Each output has exactly this many tokens, so that writers who part ways still do equal work. */
  newTokens: number;
  /** How many prompts a peer has in hand at once. */
  rows: number;
}

export interface LoraJob {
  backend: BackendName;
  model: string;
  batch: Example[];
}

export interface Writer {
  precision: string;
  /** Greedily, and keeping nothing for the next call. */
  write(prompts: Prompt[]): Promise<string[]>;
}

export async function fetchOk(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (!response.ok) throw new Error(`${url} gave HTTP ${response.status}`);
  return response;
}
