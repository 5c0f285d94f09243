// Training for whole docstrings, and what a project's review refuses or leaves out.
import { readFileSync } from 'node:fs';
import { expect } from 'playwright/test';
import { madeUpFunctions } from '../../src/testing/madeUp';
import { attempt, here, lab, linesOf, writeFiles } from '../support/cli';
import { button, stored, test } from '../support/page';
import { decoded, tinyRecord } from '../support/tiny';

const documented = (index) =>
  `def get${index}(key):\n    """Get it.\n\n    :param key: A key.\n    :returns: A row.\n    """\n    return rows${index}[key]\n`;
const FILES = Object.fromEntries(
  Array.from({ length: 20 }, (_, file) => [
    `m${file}.py`,
    [0, 1, 2].map((at) => documented(3 * file + at)).join('\n'),
  ]),
);

test('a decoder learns sections in one style, and writes and is scored in another', async () => {
  writeFiles(FILES, 'project');
  writeFiles(decoded(tinyRecord('llama3').files), 'base');
  writeFiles({
    'new.py': 'def get99(key):\n    return rows99[key]\n',
    'experiment.json': {
      preset: 'finetune-writer',
      data: { sourceTokens: 96, targetTokens: 48, wellWritten: false, removeDuplicates: false },
      model: { pretrained: './base', lora: null },
      schedule: [{ name: 'Training', epochs: 60, batchSize: 8, learningRate: 0.01 }],
      decoding: { maxTokens: 16 },
    },
  });
  await lab('run', 'experiment.json', '--out', 'out', '--data', 'project');
  await lab('export', 'out', '--model', 'after', '--to', 'model');

  expect(await lab('suggest', 'new.py', '--model', 'model', '--style', 'numpy')).toMatch(
    /"""Get it\.[+\s]+Parameters[-+\s]+key[+\s]+A key\.[+\s]+Returns[-+\s]+object[+\s]+A row\./,
  );
  const unsure = await attempt(['suggest', 'new.py', '--model', 'model', '--min-confidence', '1']);
  expect([unsure.stdout, unsure.stderr]).toEqual([
    '',
    expect.stringMatching(/Left out.* for low confidence/),
  ]);

  const { parameters } = JSON.parse(
    await lab(
      'evaluate',
      'project',
      '--model',
      'model',
      '--sample',
      '5',
      '--json',
      '--rows',
      'rows.jsonl',
    ),
  );
  expect([parameters.metrics.n, parameters.metrics.rougeL]).toEqual([5, 1]);
  expect(parameters.baselines[0].metrics.rougeL).toBeCloseTo(2 / 3);
  expect(linesOf(readFileSync(here('rows.jsonl'), 'utf8'))).toHaveLength(5);
});

test('a model with an encoder is refused the target', async () => {
  writeFiles({ 'experiment.json': { preset: 'finetune', data: { target: 'sections' } } });
  const { code, stderr } = await attempt(['run', 'experiment.json', '--out', 'out']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('needs a pretrained decoder')]);
});

test('a review says what the starter leaves out, and that few docstrings cannot judge a fine-tuning', async ({
  page,
}) => {
  const files = Object.fromEntries(
    madeUpFunctions(30).map(({ whole }, at) => [`m${at % 30}.py`, whole]),
  );
  await page.goto('#/project');
  await expect(page.getByText('Most confident first')).toBeVisible();
  await page.getByLabel('Open a folder').setInputFiles(writeFiles(files, 'shop'));
  await expect(page.getByText('Left out 30 for being a class or a module')).toBeVisible();
  await button(page, 'Fine-tune on its docstrings').click();
  await expect(page.getByRole('alert')).toContainText('too few docstrings to tell');
  expect(await stored(page, 'run')).toEqual([]);
});
