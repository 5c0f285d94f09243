// Boils WordNet down to what METEOR needs: for each word, the single words that share a synset.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const PARTS = { n: 'noun', v: 'verb', a: 'adj', r: 'adv' };

export function listSynsets(folder: string): Uint8Array {
  const synonyms = new Map<string, Set<string>>();
  for (const [part, name] of Object.entries(PARTS)) {
    for (const line of readFileSync(join(folder, `data.${name}`), 'utf8').split('\n')) {
      if (!/^\d/.test(line)) continue;
      const [, , , count, ...rest] = line.split(' ');
      const words = rest
        .slice(0, 2 * parseInt(count, 16))
        .filter((word, index) => index % 2 === 0 && !word.includes('_'))
        .map((word) => word.replace(/\(.*/, ''));
      for (const word of words) {
        const key = part + word.toLowerCase();
        synonyms.set(key, new Set([...(synonyms.get(key) ?? []), ...words]));
      }
    }
  }
  // Texts are compared in lower case, so a capitalised name never matches.
  const lines = Array.from(
    synonyms,
    ([key, words]) => `${key}\t${[...words].filter((word) => !/[A-Z]/.test(word)).join(' ')}`,
  );
  return gzipSync(lines.filter((line) => !line.endsWith('\t')).join('\n'));
}
