// A run's curves and a file of vectors, read back by TensorBoard and NumPy.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'playwright/test';
import { here, lab, linesOf, succeed, writeFiles } from '../support/cli';
import { lengthened, PROJECT } from '../support/micro';

test('TensorBoard reads the curves once each after a second command, and NumPy the vectors', async () => {
  writeFiles(PROJECT, 'project');
  writeFiles({ 'micro.json': lengthened(12) });
  for (let command = 0; command < 2; command++)
    await lab('run', 'micro.json', '--data', 'project', '--out', 'out');
  const lines = linesOf(await lab('embed', 'project', '--out', 'vectors.npy'));
  const { scalars, dtype, vectors } = JSON.parse(
    await succeed(process.env.PYTHON, [
      resolve('e2e/reference/results.py'),
      'out/tensorboard',
      'vectors.npy',
    ]),
  );

  const { data } = Papa.parse(readFileSync(here('out/curves.csv'), 'utf8'), {
    header: true,
    skipEmptyLines: true,
    dynamicTyping: true,
  });
  const expected = data.map(({ run, arm, stage, name, step, value }) => ({
    run: `${run}/${arm}`,
    tag: `${stage}/${name}`,
    step,
    value: Math.fround(value),
  }));
  expect(Math.max(...expected.map(({ step }) => step))).toBeGreaterThan(127);
  expect(scalars.map(JSON.stringify).sort()).toEqual(expected.map(JSON.stringify).sort());

  expect([dtype, vectors.length, lines.length]).toEqual(['float32', 144, 144]);
  for (const vector of vectors) expect(Math.hypot(...vector)).toBeCloseTo(1, 5);
  const cosine = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
  const { row } = lines.find(({ func_name }) => func_name === 'load_user');
  const [nearest] = lines
    .filter((line) => line.row !== row)
    .sort((a, b) => cosine(vectors[b.row], vectors[row]) - cosine(vectors[a.row], vectors[row]));
  expect(nearest.func_name).toMatch(/user|load/);
});
