// What leaves the lab, read back by Python.
import { cpSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'playwright/test';
import { loadPyodide } from 'pyodide';
import { here, lab, linesOf, readJson, SHARED_DATA, succeed, writeFiles } from '../support/cli';
import { lengthened, MICRO, PROJECT } from '../support/micro';

const python = (script, ...args) =>
  succeed(process.env.PYTHON, [resolve('e2e/reference', script), ...args]);
const ROBERTA = {
  ...MICRO.model,
  width: 32,
  preNorm: false,
  sharedEmbeddings: false,
  splitIdentifiers: false,
  copyHead: false,
};

test('Transformers loads an exported folder, and generates the same text', async () => {
  writeFiles(PROJECT, 'project');
  const data = {
    ...MICRO.data,
    source: { paths: ['project'] },
    train: 100,
    test: 12,
    targetTokens: 20,
  };
  writeFiles({
    'experiment.json': { ...lengthened(20), data, model: ROBERTA, decoding: { maxTokens: 20 } },
  });
  await lab('run', 'experiment.json', '--out', 'out');
  await lab('export', 'out', '--model', 'ED-Code-Code', '--to', 'model');
  const predictions = linesOf(readFileSync(here('out/predictions/ED-Code-Code.jsonl'), 'utf8'));
  const rows = linesOf(await lab('extract', 'project'));
  const codeOf = ({ path, func_name, reference }) =>
    rows.find(
      (row) => row.path === path && row.func_name === func_name && row.docstring === reference,
    ).code;
  writeFiles({ 'codes.json': predictions.map(codeOf) });
  const texts = JSON.parse(await python('summaries.py', 'model', 'codes.json'));
  expect(texts).toEqual(predictions.map(({ prediction }) => prediction));
  expect(new Set(texts).size).toBeGreaterThan(2);
});

test('after suggest --write, CPython parses hundreds of real files to the same trees but for the new docstrings', async () => {
  const packages = (
    await succeed(process.env.PYTHON, [
      '-c',
      'import sysconfig; print(sysconfig.get_path("purelib"))',
    ])
  ).trim();
  for (const copy of ['before', 'after']) {
    cpSync(join(packages, 'nltk'), here(copy, 'nltk'), {
      recursive: true,
      filter: (path) => !path.includes('__pycache__'),
    });
    for (const name of Object.keys(
      JSON.parse(readFileSync(join(SHARED_DATA, 'python-forms/expected.json'), 'utf8')),
    )) {
      writeFiles({ [name]: readFileSync(join(SHARED_DATA, 'python-forms', name)) }, copy);
    }
  }
  await lab('suggest', 'after', '--write');
  // Some of the files need a newer Python than PyTorch's environment may have.
  let printed = '';
  const cpython = await loadPyodide({
    indexURL: resolve('node_modules/pyodide'),
    stdout: (line) => (printed = line),
  });
  cpython.mountNodeFS('/files', here());
  cpython.runPython(`import sys; sys.argv = ["", "/files/before", "/files/after"]`);
  cpython.runPython(readFileSync('e2e/reference/same_trees.py', 'utf8'));
  const { files, added } = JSON.parse(printed);
  console.info(`${added} docstrings in ${files} files`);
  expect(files).toBeGreaterThan(300);
  expect(added).toBeGreaterThan(2000);
  expect(
    linesOf(await lab('extract', 'after', '--exclude', 'nltk/')).filter(
      ({ docstring }) => docstring === null,
    ),
  ).toEqual([]);
});

test('a sentence model from the hub mines positives', async () => {
  writeFiles(PROJECT, 'project');
  writeFiles({
    'experiment.json': {
      ...MICRO,
      encoders: [{ ...MICRO.encoders[0], positives: 'sentence-model', negatives: 'semi-hard' }],
    },
  });
  await lab('run', 'experiment.json', '--out', 'out', '--data', 'project');
  expect(readJson('out/report.json').encoders[1].note).toMatch(/^20 pairs/);
});
