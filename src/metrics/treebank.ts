// Words as the Penn Treebank cuts them, which is what METEOR is given in Python: punctuation and
// clitics stand apart, quotes become `` and '', and only the last full stop leaves its word.
import { splitAtSpaces } from './ngrams';

const RULES: [RegExp, string][] = [
  [/(?<=^|[ ([{<])"|(?<=[ ([{<])''/g, '``'],
  [/(?<!\w)'(?!(?:re|ve|ll|[mtsdn])\b)(?=\w)/g, "' "],
  [/(?<=[^.])\.(?=[\])}>"'»”’\s]*$)/, ' . '],
  [/``?|\.{2,}|--|[:,](?!\d)|[;@#$%&?!*()[\]{}<>«“‘„»”’\u2012-\u2015]/g, ' $& '],
  [/''|"/g, " '' "],
  [/(?<=[^'\s])(?:n't|'(?:ll|re|ve|[smd])?)(?=\s|$)/g, ' $&'],
  [/\bcannot\b/g, 'can not'],
];

export function treebankWords(text: string): string[] {
  return splitAtSpaces(
    RULES.reduce((spaced, [pattern, by]) => spaced.replace(pattern, by), text.toLowerCase()),
  );
}
