// What `run` trains on, and what it leaves in --out.
import { unzipSync } from 'fflate';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'playwright/test';
import { mockHub } from '../../src/data/hub/testing/mockHub';
import { madeUpFunctions } from '../../src/testing/madeUp';
import { attempt, here, lab, linesOf, readJson, succeed, writeFiles } from '../support/cli';
import { MICRO, PROJECT } from '../support/micro';

const on = (source, changes = {}) => ({ ...MICRO, data: { ...MICRO.data, source }, ...changes });
const local = (changes) => on({ paths: ['project'] }, changes);
const FUNCTIONS = madeUpFunctions(120);
const table = (start, end) =>
  FUNCTIONS.slice(start, end)
    .map(({ whole }) => `${JSON.stringify({ code: whole })}\n`)
    .join('');
const scoredPaths = (out) => [
  ...new Set(
    linesOf(readFileSync(here(out, 'predictions/function-name.jsonl'), 'utf8')).map(
      ({ path }) => path,
    ),
  ),
];

test('every run in one --out keeps its files, and the top has those of the last to finish', async () => {
  writeFiles(PROJECT, 'project');
  writeFiles({
    'first.json': local({ arms: [{ name: 'code-code', encoder: 'code-code' }] }),
    'second.json': local({ arms: [{ name: 'plain' }] }),
    'failing.json': local({ name: 'failing', model: { pretrained: 'folder:none' } }),
  });
  await lab('run', 'first.json', '--out', 'out');
  await lab('run', 'second.json', '--out', 'out');
  expect((await attempt(['run', 'failing.json', '--out', 'out'])).code).toBe(1);
  expect(readdirSync(here('out/runs'))).toEqual(['micro', 'micro-2']);
  expect(readdirSync(here('out/predictions'))).toEqual([
    'function-name.jsonl',
    'nearest-neighbour.jsonl',
    'plain.jsonl',
  ]);
  expect(readJson('out/report.json').arms).toEqual(readJson('out/runs/micro-2/report.json').arms);
  const first = readJson('out/runs/micro/report.json');
  expect([first.arms[0].name, first.experiment.data.source.from.paths]).toEqual([
    'code-code',
    ['../../../project'],
  ]);

  await lab('export', 'out', '--model', 'plain', '--to', 'plain');
  await lab('export', 'out', '--run', 'micro', '--model', 'code-code', '--to', 'arm');
  await lab('export', 'out', '--run', 'micro', '--encoder', 'code-code', '--to', 'encoder');
  expect(['arm', 'encoder'].map((name) => 'decoder' in readJson(name, 'config.json'))).toEqual([
    true,
    false,
  ]);
  expect(readJson('arm/config.json').encoder.model_type).toBe('docstring-lab');

  writeFiles({
    'from-encoder.json': local({
      model: { pretrained: './encoder' },
      encoders: [],
      arms: [{ name: 'plain' }],
    }),
  });
  await lab('run', 'from-encoder.json', '--out', 'again');
  expect(readJson('again/report.json').arms[0].initialLoss).toBe(first.arms[0].initialLoss);
});

test('code that a run did not use reaches no archive, report or commit', async () => {
  writeFiles({
    '.gitignore': 'local_settings.py\n',
    'project/local_settings.py':
      'def key():\n    """Give the key."""\n    return "ignored-secret"\n',
    'project/other.py': 'def undocumented():\n    return "unused-secret"\n',
    'micro.json': local(),
  });
  writeFiles(PROJECT, 'project');
  await succeed('git', ['init', '-q']);
  await lab('run', 'micro.json', '--out', 'out');
  await lab('export', 'out', '--to', 'run.zip');
  const archive = Buffer.concat(Object.values(unzipSync(readFileSync(here('run.zip'))))).toString();
  const reports = ['json', 'md'].map((kind) => readFileSync(here(`out/report.${kind}`), 'utf8'));
  expect(archive).toContain('def ');
  for (const text of [archive, ...reports])
    expect(['-secret', here()].filter((part) => text.includes(part))).toEqual([]);
  expect(await succeed('git', ['ls-files', '--others', '--exclude-standard', 'out'])).not.toContain(
    'browser',
  );

  appendFileSync(here('project/module0.py'), '\ndef extra():\n    """Do more."""\n    return 1\n');
  const replay = await attempt(['run', 'out/report.json', '--out', 'replay']);
  expect([replay.code, replay.stderr]).toEqual([
    1,
    expect.stringContaining('The data has changed'),
  ]);
  await lab('run', 'out/report.json', '--out', 'replay', '--allow-changes');
});

test('a test file is what is scored, on disk and on the hub, and the rest is divided', async () => {
  const files = { 'train.jsonl': table(0, 100), 'test.jsonl': table(100, 120) };
  const hub = await mockHub({
    'datasets/a/b/resolve/main/one.jsonl': files['train.jsonl'],
    'datasets/a/b/resolve/main/two.jsonl': files['test.jsonl'],
  });
  writeFiles(files, 'project');
  writeFiles({
    'disk.json': local(),
    'hub.json': on({ hub: 'a/b', train: ['one.jsonl'], test: ['two.jsonl'] }),
  });
  await lab('run', 'disk.json', '--out', 'disk');
  writeFiles({ 'train/a.jsonl': files['train.jsonl'], 'test/a.jsonl': files['test.jsonl'] });
  await lab('run', 'disk.json', '--out', 'named', '--data', 'train/a.jsonl', 'test/a.jsonl');
  expect(scoredPaths('named')).toEqual(['test/a.jsonl']);
  const { code, stderr } = await attempt(['run', 'hub.json', '--out', 'hub'], {
    env: { HF_ENDPOINT: hub.url },
  });
  hub.close();
  expect(code, stderr).toBe(0);
  expect([scoredPaths('disk'), scoredPaths('hub')]).toEqual([
    ['project/test.jsonl'],
    ['two.jsonl'],
  ]);
});

test("the overlap counts the functions that a model's encoder learned from", async () => {
  const encoders = [
    { ...MICRO.encoders[0], objective: 'code-summary', source: { paths: ['other.jsonl'] } },
  ];
  const other = Array.from({ length: 12 }, (_, row) =>
    JSON.stringify({ code: `def only${row}(): return ${row}`, docstring: `Give ${row}.` }),
  );
  writeFiles(PROJECT, 'project');
  writeFiles({ 'other.jsonl': other.join('\n'), 'micro.json': local({ encoders }) });
  await lab('run', 'micro.json', '--out', 'out');
  await lab('export', 'out', '--model', 'ED-Code-Code', '--to', 'model');
  expect(
    JSON.parse(await lab('evaluate', 'other.jsonl', '--model', 'model', '--json')).overlap,
  ).toBe(12);

  writeFiles({ 'other.jsonl': other.slice(1).join('\n') });
  expect((await attempt(['run', 'out/report.json', '--out', 'out'])).stderr).toContain(
    'encoder "code-code" has changed',
  );

  writeFiles({ 'model/merges.txt': '' });
  const { code, stderr } = await attempt(['evaluate', 'other.jsonl', '--model', 'model']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('merges are empty or cut short')]);
});
