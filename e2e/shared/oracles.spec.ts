// Checks against public test data that is not part of the repository.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'playwright/test';
import { lab, linesOf, SHARED_DATA } from '../support/cli';

const json = (name) => JSON.parse(readFileSync(join(SHARED_DATA, name), 'utf8'));

test('score matches the reference tools', async () => {
  const oracle = json('metric-oracle.json');
  const { metrics } = JSON.parse(
    await lab('score', join(SHARED_DATA, 'metric-oracle.jsonl.gz'), '--json'),
  );
  for (const key of ['n', 'rougeL', 'sacreBleu', 'smoothedBleu'])
    expect(Math.abs(metrics[key] - oracle[key]), key).toBeLessThan(1e-6);
  expect(Math.abs(metrics.meteor - oracle.meteor)).toBeLessThan(1e-3);
});

test("extract finds what CPython's ast finds", async () => {
  for (const [file, expected] of Object.entries(json('python-forms/expected.json'))) {
    expect(
      linesOf(await lab('extract', join(SHARED_DATA, 'python-forms', file))),
      file,
    ).toMatchObject(expected);
  }
});

test('state changes are read as such', async () => {
  const path = join(SHARED_DATA, 'state-changes.jsonl');
  expect(linesOf(await lab('extract', path))).toEqual(linesOf(readFileSync(path, 'utf8')));
});

test('the starter model beats the function-name baseline on CodeXGLUE, which it has not seen', async () => {
  const { overlap, baselines } = JSON.parse(
    await lab('evaluate', join(SHARED_DATA, 'codexglue-test.jsonl.gz'), '--json'),
  );
  const [{ metrics, lead }] = baselines;
  expect([metrics.smoothedBleu.toFixed(2), metrics.rougeL.toFixed(4), overlap]).toEqual([
    '13.80',
    '0.2211',
    0,
  ]);
  expect(lead.rougeL.low).toBeGreaterThan(0);
  expect(lead.smoothedBleu.low).toBeGreaterThan(0);
});
