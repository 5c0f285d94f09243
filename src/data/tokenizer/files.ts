// Reads a tokenizer from the files that Transformers saves.
import { z } from 'zod';
import { ByteLevelCodec, Codec } from './codec';
import type { Vocabulary } from './learn';

/** Resolves to undefined for a file that the folder lacks. */
export type ReadText = (name: string) => Promise<string | undefined>;

export const TOKENIZER_FILES = [
  'vocab.json',
  'merges.txt',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
];

const mergesSchema = z.array(
  z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(' '))]),
);
const bpeSchema = z.object({
  model: z.object({ vocab: z.record(z.string(), z.int()), merges: mergesSchema }),
});

/** Without its merges, a vocabulary would spell everything letter by letter, and no one would know. */
function checkMerges(vocabulary: Vocabulary): Vocabulary {
  const made = new Set(vocabulary.merges.map((merge) => merge.replace(' ', '')));
  const tokens = Object.keys(vocabulary.vocab);
  const unmade = tokens.filter(
    (token) => !made.has(token) && !/^(.|<.*>|madeupword\d+)$/su.test(token),
  );
  // A few may have been added whole.
  if (unmade.length > 3 + tokens.length / 1000)
    throw new Error(`its merges are empty or cut short: none makes ${unmade.length} of its tokens`);
  return vocabulary;
}

const parseVocabulary = (vocab: string, merges: string): Vocabulary =>
  checkMerges({
    vocab: JSON.parse(vocab) as Vocabulary['vocab'],
    merges: merges.split(/\r?\n/).filter((line) => line && !line.startsWith('#version')),
  });

const ADVICE = 'Save the tokenizer beside the weights, with a fast tokenizer’s save_pretrained';

/** A byte-level BPE vocabulary. */
export async function readVocabulary(read: ReadText): Promise<Vocabulary> {
  const vocab = await read('vocab.json');
  const merges = await read('merges.txt');
  if (vocab !== undefined && merges !== undefined) return parseVocabulary(vocab, merges);
  const whole = await read('tokenizer.json');
  if (whole === undefined)
    throw new Error(`it needs vocab.json and merges.txt, or tokenizer.json. ${ADVICE}`);
  return checkMerges(bpeSchema.parse(JSON.parse(whole)).model);
}

/** Any tokenizer.json, or else RoBERTa's kind of vocab.json and merges.txt, which is all that CodeT5 has. */
export async function readCodec(
  read: ReadText,
): Promise<{ codec: Codec; files: Record<string, string> }> {
  const files: Record<string, string> = {};
  async function keep(name: string): Promise<string | undefined> {
    const text = await read(name);
    if (text !== undefined) files[name] = text;
    return text;
  }
  await keep('tokenizer_config.json');
  await keep('special_tokens_map.json');
  const whole = await keep('tokenizer.json');
  if (whole !== undefined) return { codec: new Codec(JSON.parse(whole)), files };

  const vocab = await keep('vocab.json');
  const merges = await keep('merges.txt');
  const vocabulary = vocab !== undefined && merges !== undefined && parseVocabulary(vocab, merges);
  if (!vocabulary || !('</s>' in vocabulary.vocab))
    throw new Error(`it needs tokenizer.json. ${ADVICE}`);
  return { codec: new ByteLevelCodec(vocabulary), files };
}
