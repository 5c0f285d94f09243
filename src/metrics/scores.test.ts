import { expect, test } from 'vitest';
import { nameBaseline, nearestBaseline } from './baselines';
import { drawFigures, intervals } from './bootstrap';
import { measureSpace } from './embeddingSpace';
import fixture from './fixtures/references.json';
import { meteor } from './meteor';
import { scoreRows, summarize } from './scores';
import { loadSynonyms } from './synonyms';

const [predictions, references] = [0, 1].map((side) => fixture.pairs.map((pair) => pair[side]));

test('ROUGE-L and SacreBLEU are those of rouge-score and sacrebleu', async () => {
  const rows = await scoreRows(predictions, references);
  rows.forEach(({ rougeL }, row) => expect(rougeL).toBeCloseTo(fixture.rougeL[row], 9));
  expect(summarize(rows).sacreBleu).toBeCloseTo(fixture.sacreBleu, 9);
});

test('smoothed BLEU-4 adds one to every order but the first', async () => {
  const [row] = await scoreRows(['Get the name'], ['get a name now']);
  expect(row.smoothedBleu).toBeCloseTo(
    100 * Math.exp(1 - 5 / 4) * ((2 / 3) * (1 / 3) * (1 / 2) * 1) ** 0.25,
    9,
  );
});

test('METEOR credits stems, synonyms and irregular verbs', async () => {
  const synonyms = await loadSynonyms();
  const wholeMatchOfThree = 1 - 0.5 / 27;
  expect(meteor('using given cars', 'use give auto', synonyms)).toBeCloseTo(wholeMatchOfThree, 9);
  expect(meteor('', 'x', synonyms)).toBe(0);
});

test('a paired interval finds a steady small lead that the separate intervals hide', async () => {
  const rows = await scoreRows(predictions, references);
  const [behind, ahead] = [0, 0.01].map((lead) =>
    drawFigures([rows.map((row) => ({ ...row, rougeL: row.rougeL + lead }))]),
  );
  expect(intervals(ahead).rougeL.low).toBeLessThan(intervals(behind).rougeL.value);
  expect(intervals(ahead, behind).rougeL.low).toBeCloseTo(0.01, 9);
});

test('the baselines use the name, and the nearest training function', () => {
  expect(nameBaseline({ name: 'Client.getHTTPHeader_v2' })).toBe('get http header v 2 .');
  expect(
    nearestBaseline(
      [
        { code: 'def draw(pen)', summary: 'A' },
        { code: 'def send(mail)', summary: 'B' },
      ],
      [{ code: 'def send_mail()' }],
    ),
  ).toEqual(['B']);
});

test('the measures of a space follow their definitions', () => {
  const x = Float32Array.of(1, 0);
  const y = Float32Array.of(0, 1);
  expect(
    measureSpace({ code: [x, y], summaries: [x, x], renamed: [x, y] }, [[0, 1]]).metrics,
  ).toEqual({ n: 2, retrievalMrr: 0.75, alignment: 2, uniformity: -4, renamingMrr: 1 });
});
