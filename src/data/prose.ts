// Faults that rule a sentence out, whoever wrote it, and that can be seen without understanding it.
import { identifierWords } from './text';

export type ProseFault =
  | 'a runaway repeat'
  | 'an unfinished sentence'
  | 'a placeholder'
  | 'a name that is not in the code';

/** No sentence ends with one of these. Prepositions may: "The file to write to." */
const DANGLING =
  /(?:^|\s)(?:the|an?|and|or|but|if|whose|than|such as|e\.g|i\.e)\.?$|[,:;([{=\-–]\.?$/;
/** Untrained models often write "docstring for parse". Code that is about such things may say so. */
const PLACEHOLDER = /\b(?:docstring|todo|fixme)\b/i;
const BRACKETS = ['()', '[]', '{}'];

/** Backquoted text, calls, and words with an underscore, an inner dot or an inner capital. */
const IDENTIFIER =
  /(?<=`)[\w.]+(?=(?:\(\))?`)|\b\w+(?=\(\))|\b\w*_\w*\b|\b[A-Za-z]\w+(?:\.[A-Za-z]\w+)+|\b[A-Za-z]\w*[a-z]\d*[A-Z]\w*/g;
/** Python's own words, which any docstring may use. */
const BUILT_IN = new Set([
  'none',
  'true',
  'false',
  'nan',
  'nans',
  'str',
  'int',
  'float',
  'bool',
  'bytes',
  'list',
  'dict',
  'tuple',
  'set',
]);

const occurrences = (text: string, part: string) => text.split(part).length - 1;

/** A word or two said twice running, three words said again, or a long word said four times. */
function repeats(text: string): boolean {
  const words = text.toLowerCase().match(/[\p{L}\p{N}_'-]+/gu) ?? [];
  const runs = (length: number) =>
    words.slice(length - 1).map((_, at) => words.slice(at, at + length).join(' '));
  const stutters = (length: number) =>
    runs(length).some((run, at, all) => /\p{L}/u.test(run) && run === all[at + length]);
  const most = (items: string[]) =>
    Math.max(0, ...items.map((item) => items.filter((other) => other === item).length));
  return (
    stutters(1) ||
    stutters(2) ||
    most(runs(3)) > 1 ||
    most(words.filter(({ length }) => length > 3)) > 3 ||
    /(\p{L}{2,}_?)\1{2}/u.test(text)
  );
}

function isUnfinished(text: string): boolean {
  return (
    !/\p{L}{2}/u.test(text) ||
    DANGLING.test(text) ||
    BRACKETS.some(([open, close]) => occurrences(text, open) !== occurrences(text, close)) ||
    ['`', '"'].some((quote) => occurrences(text, quote) % 2 === 1)
  );
}

const squeezed = (text: string) => identifierWords(text).join('');

/** `DataFrames` is found in `to_data_frame`, but `user_id` only in a name that has just that in it. */
function namesUnknown(text: string, code: string): boolean {
  const names = (text.match(IDENTIFIER) ?? []).flatMap((name) => name.split('.'));
  const lowerCode = code.toLowerCase();
  return names.some((name) => {
    const singular = name.toLowerCase().replace(/(?<=..)s$/, '');
    if (BUILT_IN.has(name.toLowerCase()) || lowerCode.includes(singular)) return false;
    return name.includes('_') || !squeezed(code).includes(singular);
  });
}

/** `code` is all that the writer could see. */
export function proseFault(text: string, code: string): ProseFault | undefined {
  if (repeats(text)) return 'a runaway repeat';
  if (isUnfinished(text)) return 'an unfinished sentence';
  const placeholder = PLACEHOLDER.exec(text)?.[0].toLowerCase();
  if (placeholder && !code.toLowerCase().includes(placeholder)) return 'a placeholder';
  return namesUnknown(text, code) ? 'a name that is not in the code' : undefined;
}
