// The ways in which a split is usually named: in a cell, a key, a file's name or its folder's.
import type { SplitName } from '../rows';

const WORDS: [SplitName, RegExp][] = [
  ['train', /^train(ing)?(set|data)?$/],
  ['validation', /^(val|valid|validate|validation|dev|devel)(set|data)?$/],
  ['test', /^(test|testing|eval|evaluation|holdout|heldout)(set|data)?$/],
];

/** Undefined if the text names no split, or several. */
export function splitNamed(text: string): SplitName | undefined {
  const words = text
    .replace(/(h[oe]ld)[-_ ]out/gi, '$1out')
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^a-z]+/);
  const named = WORDS.filter(([, pattern]) => words.some((word) => pattern.test(word)));
  return named.length === 1 ? named[0][0] : undefined;
}

/** By the file's name, or by its folder's if that is nothing but a split's and is not `home`. */
export function splitOfTable(path: string, home?: string): SplitName | undefined {
  const [file, folder = ''] = path.split(/[/\\]/).reverse();
  const isNamed = /^(split=)?[a-z]+$/i.test(folder) && path !== `${home}${file}`;
  return splitNamed(file) ?? (isNamed ? splitNamed(folder) : undefined);
}

/** Where marks disagree, the first that holds a row out counts. */
export const strictest = (...marks: (SplitName | undefined)[]): SplitName | undefined =>
  marks.find((mark) => mark && mark !== 'train') ?? marks.find(Boolean);
