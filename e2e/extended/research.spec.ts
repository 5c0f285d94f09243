// What a researcher does on the command line: sweeps, comparisons, examples in prompts, and other languages.
import { parquetWriteBuffer } from 'hyparquet-writer';
import { existsSync, readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { expect, test } from 'playwright/test';
import { mockHub } from '../../src/data/hub/testing/mockHub';
import { madeUpFunctions } from '../../src/testing/madeUp';
import { attempt, here, lab, linesOf, readJson, writeFiles } from '../support/cli';
import { MICRO, PROJECT } from '../support/micro';
import { adapting, decoded, tinyRecord } from '../support/tiny';

const readCsv = (path) =>
  Papa.parse(readFileSync(here(path), 'utf8'), { header: true, skipEmptyLines: true }).data;
const onProject = (experiment) => ({
  ...experiment,
  data: { ...experiment.data, source: { paths: ['project'] } },
});

test('a sweep shares its stages, chooses on validation data, and its runs compare', async () => {
  writeFiles(PROJECT, 'project');
  writeFiles({
    'sweep.json': {
      ...onProject(MICRO),
      selectBy: 'loss',
      sweep: { 'schedule.Phase 1.learningRate': [1e-6, 0.01], 'decoding.beams': [1, 2] },
    },
  });
  const printed = await lab(
    'run',
    'sweep.json',
    '--out',
    'out',
    '--set',
    'decoding.beams=3',
    '--set',
    'data.test=10',
  );
  expect(printed).toContain('chosen by validation loss');
  const rows = readCsv('out/sweep.csv');
  expect(rows.map((row) => [row['schedule.Phase 1.learningRate'], row.Best])).toEqual([
    ['0.000001', ''],
    ['0.01', 'best'],
  ]);
  const folders = ['0.000001', '0.01'].map((rate) => `out/runs/micro-learningRate-${rate}`);
  const [slow, fast] = folders.map((folder) => readJson(folder, 'report.json'));
  expect([fast.experiment.decoding.beams, fast.data.test]).toEqual([3, 10]);
  expect(Number(rows[1]['Test ROUGE-L high'])).toBeCloseTo(fast.arms[0].intervals.rougeL.high, 4);

  const curves = readCsv('out/curves.csv');
  expect(Object.keys(curves[0])).toEqual(['run', 'arm', 'stage', 'step', 'name', 'value']);
  const last = curves.findLast(({ name }) => name === 'validation loss');
  expect(last).toMatchObject({
    run: 'micro-learningRate-0.01',
    arm: 'ED-Code-Code',
    stage: 'Stage A',
  });
  expect(Number(last.value)).toBeCloseTo(fast.arms[0].finalLoss, 5);
  expect(new Set(curves.map(({ run }) => run)).size).toBe(2);

  const { differences, common } = JSON.parse(await lab('compare', ...folders, '--format', 'json'));
  expect(common).toBe(10);
  expect(differences[0].intervals.rougeL.value).toBeCloseTo(
    fast.arms[0].metrics.rougeL - slow.arms[0].metrics.rougeL,
    9,
  );

  await lab(
    'run',
    `${folders[1]}/report.json`,
    '--out',
    'out',
    '--set',
    'data.test=6',
    '--set',
    'name=fewer',
  );
  const same = JSON.parse(await lab('compare', folders[1], 'out', '--format', 'json'));
  expect(same.sizes).toEqual([10, 6]);
  expect(same.common).toBe(6);
});

test('bad settings are refused by name, before anything is made', async () => {
  writeFiles(PROJECT, 'project');
  writeFiles({ 'few.json': onProject(MICRO) });
  const errorOf = async (...args) => (await attempt(args)).stderr;
  expect(await errorOf('run', 'few.json', '--out', 'out', '--set', 'data.trian=5')).toContain(
    '"trian"',
  );
  expect(await errorOf('run', 'quickstart', '--out', 'out', '--set', 'data.language=go')).toContain(
    'data.source: has only Python',
  );
  expect(await errorOf('compare', 'project', 'project')).toContain('no readable report.json');
  expect(existsSync(here('out'))).toBe(false);
  expect(await errorOf('run', 'few.json', '--out', 'out', '--set', 'data.train=3')).toContain(
    'raise data.train from 3',
  );
});

test('arms that differ only in their examples share one adapter, and each retriever has its baseline', async () => {
  writeFiles(PROJECT, 'project');
  writeFiles(decoded(tinyRecord('smollm2').files), 'base');
  const experiment = onProject(adapting('./base'));
  const retrievers = { none: null, words: 'tf-idf', own: 'code-code', shipped: ['encoder'] };
  writeFiles({
    'examples.json': {
      ...experiment,
      examples: { count: 1, tokens: 16 },
      schedule: [{ ...experiment.schedule[0], examples: 'random' }],
      arms: Object.entries(retrievers).map(([name, examples]) => ({ name, examples })),
    },
  });
  await lab('run', 'examples.json', '--out', 'out');
  const { arms, baselines } = readJson('out/report.json');
  expect(new Set(arms.map(({ initialLoss }) => initialLoss)).size).toBe(1);
  expect(new Set(arms.map(({ finalLoss }) => finalLoss)).size).toBe(4);
  expect(baselines.slice(2).map(({ name }) => name)).toEqual(
    ['words', 'own', 'shipped'].map((name) => `best example of ${name}`),
  );
  const summaries = Object.entries(PROJECT).map(([file, text]) => ({ file, text }));
  for (const { path, prediction } of linesOf(
    readFileSync(here('out/predictions/best-example-of-words.jsonl'), 'utf8'),
  ))
    expect(
      summaries.some(({ file, text }) => !path.endsWith(file) && text.includes(prediction)),
    ).toBe(true);
});

test("CodeXGLUE's Go trains from the hub's shards, and its model scores a table", async () => {
  const rows = madeUpFunctions(120).map(({ name, docstring }, row) => ({
    repo: `owner/project${row % 10}`,
    code: `func ${name}(limit${row} int) error {\n\treturn send(item${row}, limit${row}+${row})\n}`,
    docstring: `// ${docstring}`,
  }));
  const shard = (from, to) =>
    parquetWriteBuffer({
      columnData: Object.keys(rows[0]).map((name) => ({
        name,
        data: rows.slice(from, to).map((row) => row[name]),
      })),
    });
  const folder = 'datasets/google/code_x_glue_ct_code_to_text/resolve/main/go';
  const hub = await mockHub({
    [`${folder}/train-00000-of-00002.parquet`]: shard(0, 40),
    [`${folder}/train-00001-of-00002.parquet`]: shard(40, 80),
    [`${folder}/validation-00000-of-00001.parquet`]: shard(80, 100),
    [`${folder}/test-00000-of-00001.parquet`]: shard(100, 120),
  });
  writeFiles({
    'go.json': {
      ...MICRO,
      data: { ...MICRO.data, source: 'codexglue', language: 'go', train: 70 },
    },
    'rows.jsonl': rows.map((row) => `${JSON.stringify(row)}\n`).join(''),
  });
  const { code, stderr } = await attempt(['run', 'go.json', '--out', 'out'], {
    env: { HF_ENDPOINT: hub.url },
  });
  hub.close();
  expect(code, stderr).toBe(0);
  const { data, examples, arms } = readJson('out/report.json');
  expect(data.train).toBe(70);
  expect(examples[0]).toMatchObject({
    code: expect.stringMatching(/^func /),
    reference: expect.stringMatching(/^[A-Z]/),
  });
  expect(arms[0].space.renamingMrr).toBeNull();

  await lab('export', 'out', '--model', 'ED-Code-Code', '--to', 'model');
  await lab(
    'evaluate',
    'rows.jsonl',
    '--language',
    'go',
    '--model',
    'model',
    '--rows',
    'scored.jsonl',
  );
  expect(linesOf(readFileSync(here('scored.jsonl'), 'utf8'))[0]).toMatchObject({
    name: 'load_user',
    reference: 'Load the user of each user.',
  });
});

test('a model that was trained with examples is given them by suggest, evaluate and the page', async ({
  page,
}) => {
  // Only an example tells which word a project's summaries use.
  const filesOf = (word, first) =>
    Object.fromEntries(
      [0, 1, 2].map((file) => [
        `m${file}.py`,
        [0, 1]
          .map((at) => `def f(x):\n    """${word} it."""\n    return ${first + 2 * file + at}\n`)
          .join('\n'),
      ]),
    );
  const projects = Array.from({ length: 20 }, (_, index) => {
    writeFiles(filesOf(['Get', 'Set'][index % 2], 10 * index), `p${index}`);
    return `p${index}`;
  });
  writeFiles(decoded(tinyRecord('llama3').files), 'base');
  writeFiles({
    'experiment.json': {
      preset: 'finetune',
      data: { sourceTokens: 48, targetTokens: 12, removeDuplicates: false },
      model: { pretrained: './base' },
      examples: { count: 1, tokens: 16 },
      arms: [{ name: 'reader', examples: 'encoder' }],
      schedule: [
        {
          name: 'Training',
          epochs: 30,
          batchSize: 8,
          learningRate: 0.01,
          validations: 3,
          examples: 'random',
        },
      ],
      decoding: { maxTokens: 12, repetitionPenalty: 1 },
    },
  });
  await lab('run', 'experiment.json', '--out', 'out', '--data', ...projects);
  await lab('export', 'out', '--model', 'reader', '--to', 'model');
  const { metrics } = JSON.parse(await lab('evaluate', 'p0', 'p1', '--model', 'model', '--json'));
  expect(metrics.rougeL).toBe(1);

  await page.goto('#/storage');
  await page.getByLabel("Import a model's folder").setInputFiles(here('model'));
  await expect(page.getByRole('rowheader', { name: 'model' })).toBeVisible();
  await page.goto('#/project');
  await expect(page.getByText('Most confident first')).toBeVisible();
  for (const word of ['Get', 'Set']) {
    const folder = writeFiles(
      { ...filesOf(word, 300), 'pyproject.toml': '', 'new.py': 'def f(x):\n    return 77\n' },
      word,
    );
    expect(await lab('suggest', `${word}/new.py`, '--model', 'model', '--summary-only')).toContain(
      `"""${word} it."""`,
    );
    await page.getByLabel('Open a folder').setInputFiles(folder);
    await expect(page.getByLabel('Project')).toHaveValue(word);
    await page.getByLabel('Model').selectOption({ index: 1 });
    await expect(page.getByRole('region', { name: 'Suggestion' })).toContainText(`${word} it.`);
  }
});
