// Picks real functions nearest to given lengths, in the prompt that the lab documents them with.
import type { Pair } from '../../data/pairs';
import type { Tokenizer } from '../../data/tokenizer/tokenizer';
import type { Example } from '../../model/model';
import { REAL_LENGTHS } from '../cases';
import type { Prompt } from './jobs';

/** Of each prompt, in tokens. Both cases average 160. */
const PROMPT_LENGTHS = {
  many: Array.from({ length: 16 }, (_, index) => 70 + 12 * index),
  one: [160],
  short: [24, 28, 32, 36],
};
const MOST_TARGET_TOKENS = 64;

export type Functions = Record<keyof typeof PROMPT_LENGTHS, Prompt[]> & { batch: Example[] };

/** No function is cut. One is taken from each file at most, so that they share no more than code does. */
export function chooseFunctions(pairs: readonly Pair[], tokenizer: Tokenizer): Functions {
  const { codec } = tokenizer;
  const candidates = pairs.map(({ path, code, summary }) => ({
    path,
    source: tokenizer.encodeSource(code),
    target: tokenizer.encodeTarget(summary, MOST_TARGET_TOKENS),
  }));
  const usedFiles = new Set<string>();

  function take(sourceLength: number, targetLength?: number): Example {
    const distance = ({ source, target }: Example) =>
      Math.abs(source.length - sourceLength) +
      Math.abs(target.length - (targetLength ?? target.length));
    const found = candidates
      .filter(({ path }) => !usedFiles.has(path))
      .sort((a, b) => distance(a) - distance(b))
      // A writer that takes text must arrive at the same tokens.
      .find(({ source }) => codec.encode(codec.spell(source)).join() === source.join());
    if (!found) throw new Error('There are too few files with documented functions.');
    usedFiles.add(found.path);
    return { source: found.source, target: found.target };
  }

  function prompt(length: number): Prompt {
    const { source } = take(length);
    return { tokens: source, text: codec.spell(source) };
  }

  return {
    many: PROMPT_LENGTHS.many.map(prompt),
    one: PROMPT_LENGTHS.one.map(prompt),
    short: PROMPT_LENGTHS.short.map(prompt),
    batch: REAL_LENGTHS.source.map((length, row) => take(length, REAL_LENGTHS.target[row])),
  };
}
