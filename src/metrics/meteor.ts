// METEOR, 0 to 1, as NLTK aligns it. Unlike BLEU and ROUGE it credits stems and synonyms.
import { stemmer } from 'stemmer';
import type { Synonyms } from './synonyms';
import { treebankWords } from './treebank';

/** NLTK departs from Porter on short stems, such as "using" and "tied", and on a final y. */
function porterStem(word: string): string {
  if (/^[aeiou][^aeiou](e|ed|ing)s?$/.test(word)) return `${word.slice(0, 2)}e`;
  if (/^.ie[ds]$/.test(word)) return word.slice(0, 3);
  const stem = stemmer(word);
  if (/[aeiou]i$/.test(stem) && word[stem.length - 1] === 'y') return `${stem.slice(0, -1)}y`;
  return stem.replace(/(?<=^[^aeiou]{2,})y$/, 'i');
}

const stems = new Map<string, string>();

function stemOf(word: string): string {
  let stem = stems.get(word);
  if (stem === undefined) stems.set(word, (stem = porterStem(word)));
  return stem;
}

export function meteor(prediction: string, reference: string, synonyms: Synonyms): number {
  const a = treebankWords(prediction);
  const b = treebankWords(reference);
  const stemsA = a.map(stemOf);
  const stemsB = b.map(stemOf);
  const passes = [
    (i: number, j: number) => a[i] === b[j],
    (i: number, j: number) => stemsA[i] === stemsB[j],
    (i: number, j: number) => synonyms(stemsA[i]).has(stemsB[j]),
  ];
  const partners = a.map(() => -1);
  const taken = new Set<number>();
  for (const match of passes) {
    for (let i = a.length - 1; i >= 0; i--) {
      if (partners[i] >= 0) continue;
      partners[i] = b.findLastIndex((_, j) => !taken.has(j) && match(i, j));
      if (partners[i] >= 0) taken.add(partners[i]);
    }
  }
  const matches = taken.size;
  if (matches === 0) return 0;
  const chunks = partners.filter((j, i) => j >= 0 && (j === 0 || partners[i - 1] !== j - 1)).length;
  return (matches / (0.9 * b.length + 0.1 * a.length)) * (1 - 0.5 * (chunks / matches) ** 3);
}
