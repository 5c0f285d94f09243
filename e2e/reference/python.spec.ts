// What leaves the lab, read back by Python.
import { cpSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'playwright/test';
import { loadPyodide } from 'pyodide';
import {
  execute,
  here,
  lab,
  linesOf,
  readJson,
  SHARED_DATA,
  succeed,
  writeFiles,
} from '../support/cli';
import { lengthened, MICRO, PROJECT } from '../support/micro';

import { adapting, decoded, tinyRecord } from '../support/tiny';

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

/** Runs an experiment, exports its arm in each way, and has Python write the test rows' summaries. */
async function expectSameInPython(experiment, ...exports) {
  writeFiles(PROJECT, 'project');
  writeFiles({ 'experiment.json': experiment });
  await lab('run', 'experiment.json', '--out', 'out', '--data', 'project');
  const predictions = linesOf(readFileSync(here('out/predictions/ED-Code-Code.jsonl'), 'utf8'));
  const rows = linesOf(await lab('extract', 'project'));
  const codeOf = ({ path, func_name, reference }) =>
    rows.find(
      (row) => row.path === path && row.func_name === func_name && row.docstring === reference,
    ).code;
  writeFiles({ 'codes.json': predictions.map(codeOf) });
  for (const [index, flags] of exports.entries()) {
    await lab('export', 'out', '--model', 'ED-Code-Code', '--to', `model${index}`, ...flags);
    const texts = JSON.parse(await python('summaries.py', `model${index}`, 'codes.json'));
    expect(texts, flags.join()).toEqual(predictions.map(({ prediction }) => prediction));
    expect(new Set(texts).size).toBeGreaterThan(2);
  }
}

test('Transformers loads an exported folder, and generates the same text', () => {
  const data = { ...MICRO.data, train: 100, test: 12, targetTokens: 20 };
  return expectSameInPython(
    { ...lengthened(20), data, model: ROBERTA, decoding: { maxTokens: 20 } },
    [],
  );
});

test("AutoModel loads an exported encoder whole, and a model of the lab's own kind loads nowhere", async () => {
  writeFiles(PROJECT, 'project');
  writeFiles({ 'experiment.json': { ...MICRO, model: ROBERTA } });
  await lab('run', 'experiment.json', '--out', 'out', '--data', 'project');
  await lab('export', 'out', '--encoder', 'code-code', '--to', 'encoder');
  const load = (call) =>
    execute(process.env.PYTHON, [
      '-c',
      `from transformers import AutoModel, EncoderDecoderModel; ${call}`,
    ]);
  const { stdout } = await load(
    "i = AutoModel.from_pretrained('encoder', add_pooling_layer=False, output_loading_info=True)[1]; print(i['missing_keys'], i['unexpected_keys'])",
  );
  expect(stdout).toBe('set() set()\n');
  const starter = await load(
    `EncoderDecoderModel.from_pretrained(${JSON.stringify(resolve('public/starter'))})`,
  );
  expect([starter.code, starter.stderr]).toEqual([1, expect.stringContaining('docstring-lab')]);
});

function tinyExperiment(name, options) {
  writeFiles(decoded(tinyRecord(name).files), name);
  const experiment = adapting(`./${name}`, { epochs: 20, ...options });
  return {
    ...experiment,
    data: { ...experiment.data, train: 100, test: 12 },
    decoding: { maxTokens: 20 },
  };
}

for (const name of ['llama3', 'qwen3', 'codet5', 'flan-t5', 'codebert']) {
  test(`PEFT loads an adapter of ${name}, Transformers the merged model, and both generate the same text`, () =>
    expectSameInPython(tinyExperiment(name, { lora: { rank: 8 } }), [], ['--merge']));
}

for (const name of ['qwen2', 't5']) {
  test(`Transformers loads a fully fine-tuned ${name}, and generates the same text`, () =>
    expectSameInPython(tinyExperiment(name, { lora: null }), []));
}

test('PEFT finds SmolLM2-135M from an exported adapter, and generates the same text', () => {
  const data = { train: 16, validation: 2, test: 4 };
  const schedule = [{ name: 'Phase 1', batchSize: 4, learningRate: 6e-4, validations: 1 }];
  return expectSameInPython(
    { preset: 'pretrained', data, encoders: [], arms: [{ name: 'ED-Code-Code' }], schedule },
    [],
    ['--merge'],
  );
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
  await lab('suggest', 'after', '--write', '--all', '--model', 'starter');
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
