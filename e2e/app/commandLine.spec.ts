import { linkSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'playwright/test';
import { attempt, here, lab, linesOf, MAIN, readJson, succeed, writeFiles } from '../support/cli';
import { lengthened, MICRO, PROJECT } from '../support/micro';

function writeExperiment(experiment) {
  writeFiles(PROJECT, 'project');
  writeFiles({
    'micro.json': { ...experiment, data: { ...experiment.data, source: { paths: ['project'] } } },
  });
}

test('quickstart trains three arms that read the code', async () => {
  test.slow();
  expect(await lab('run', 'quickstart', '--out', 'out', '--backend', 'wasm')).toContain(
    '| ED-Code-Diff |',
  );
  const { backend, adapter, arms, baselines } = readJson('out/report.json');
  expect([backend, adapter, baselines[0].name]).toEqual([
    'wasm',
    expect.stringContaining('CPU'),
    'function-name',
  ]);
  expect(arms.map(({ name }) => name)).toEqual(['ED-Base', 'ED-Code-Code', 'ED-Code-Diff']);
  for (const { initialLoss, finalLoss, shuffledLoss } of arms) {
    expect(finalLoss).toBeLessThan(initialLoss - 1);
    expect(shuffledLoss).toBeGreaterThan(finalLoss + 0.2);
  }
  const { metrics } = JSON.parse(await lab('score', 'out/predictions/ED-Base.jsonl', '--json'));
  expect(metrics).toMatchObject({
    n: 200,
    rougeL: arms[0].metrics.rougeL,
    smoothedBleu: arms[0].metrics.smoothedBleu,
  });
  expect(readFileSync(here('out/report.md'), 'utf8')).toContain('Examples (Table 4.2)');
});

test('a report replays, and its model exports and evaluates', async () => {
  writeExperiment(MICRO);
  await lab('run', 'micro.json', '--out', 'first', '--seed', '7');
  await lab('run', 'first/report.json', '--out', 'second');
  const report = readJson('first/report.json');
  expect(report).toMatchObject({
    seeds: [7],
    hashes: { data: expect.any(String) },
    version: expect.any(String),
    browser: expect.stringContaining('Chrome'),
  });
  expect(readJson('second/report.json')).toEqual(report);
  expect(report.experiment.data.source.from.paths).toEqual(['../project']);

  await lab('export', 'first', '--model', 'ED-Code-Code', '--to', 'model');
  await lab('export', 'first', '--to', 'run.zip');
  const folder = await attempt(['evaluate', 'project', '--model', 'model', '--json']);
  const archive = await lab('evaluate', 'project', '--model', 'run.zip', '--json');
  expect(folder.stderr).toContain('Warning: the model was trained on 48 of these 144 functions');
  expect(JSON.parse(archive)).toMatchObject({
    metrics: { n: 144 },
    baselines: [{ name: 'function-name' }],
  });
  expect(JSON.parse(folder.stdout)).toEqual(JSON.parse(archive));
});

test('an interrupted run goes on when it is given the same --out', async () => {
  writeExperiment(lengthened(200));
  const temporary = mkdtempSync(join(tmpdir(), 'interrupted-'));
  const cut = await attempt(['run', 'micro.json', '--out', 'out'], {
    env: { TMPDIR: temporary },
    onStderr: (text, child) => text.includes('Stage A') && !child.killed && child.kill('SIGINT'),
  });
  expect(cut.code).not.toBe(0);
  expect(readdirSync(temporary).filter((name) => name.startsWith('docstring-lab'))).toEqual([]);
  rmSync(temporary, { recursive: true });
  const { code, stderr } = await attempt(['run', 'micro.json', '--out', 'out']);
  expect([code, stderr.includes('Phase 1'), stderr.includes('Beam search')], stderr).toEqual([
    0,
    false,
    true,
  ]);
});

test('extract prints a line for each function, and tells of what it cannot read', async () => {
  writeFiles({
    'p/a.py': 'class A:\n    def f(self):\n        """Doc."""\n        return 1\ndef g(): pass\n',
    'p/b.py': 'def (',
  });
  const { code, stdout, stderr } = await attempt(['extract', 'p']);
  expect(linesOf(stdout)).toEqual([
    {
      repo: 'p',
      path: 'p/a.py',
      func_name: 'A.f',
      line: 2,
      code: 'def f(self):\n    return 1',
      docstring: 'Doc.',
    },
    { repo: 'p', path: 'p/a.py', func_name: 'g', line: 5, code: 'def g(): pass', docstring: null },
  ]);
  expect([code, stderr]).toEqual([1, 'p/b.py:1: the syntax cannot be read\n']);
});

test('suggest prints the patch that --write would make', async () => {
  const files = {
    'a.py': 'def read_file(path):\n    return open(path).read()\n',
    'b.py': 'def f(x):\n    """Do.\n\n    :param x: it\n    """\n',
  };
  const patched = writeFiles(files, 'patched');
  const written = writeFiles(files, 'written');
  writeFiles({
    'a.patch': (await attempt(['suggest', '.', '--model', 'starter'], { cwd: patched })).stdout,
  });
  expect(readFileSync(`${patched}/a.py`, 'utf8')).toBe(files['a.py']);
  await succeed('git', ['init', '-q'], { cwd: patched });
  await succeed('git', ['apply', '../a.patch'], { cwd: patched });
  linkSync(`${written}/a.py`, here('link.py'));
  expect(await lab('suggest', 'written', '--write', '--model', 'starter')).toBe('');
  expect(readdirSync(written)).toEqual(['a.py', 'b.py']);
  expect(readFileSync(here('link.py'))).toEqual(readFileSync(`${written}/a.py`));
  expect(readFileSync(`${written}/a.py`, 'utf8')).toBe(readFileSync(`${patched}/a.py`, 'utf8'));
  expect(readFileSync(`${written}/a.py`, 'utf8')).toMatch(/""".*file.*:param path:/s);
  expect(readFileSync(`${written}/b.py`, 'utf8')).toBe(files['b.py']);
});

test('an old Node is refused by name', async () => {
  const pretend = "Object.defineProperty(process.versions,'node',{value:'24.1.0'})";
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${pretend}` };
  const { code, stderr } = await attempt(['check', '.'], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining('The lab needs Node >=26')]);
});

test('bad input gets one clear line and a failing status', async () => {
  writeFiles({
    'bad.json': '{"data": {"train": -1}}',
    'rows.jsonl': '{"prediction": "a", "reference": "b"}\n{"prediction": "a"}\n',
    'a.py': 'def f(): pass',
    'empty.csv': 'prediction,reference\na,\nb, ',
    'arm.json': { arms: [{ name: 'function-name' }] },
  });
  for (const [args, message] of [
    [['frobnicate'], 'no command "frobnicate"'],
    [['run', 'quickstart'], '--out'],
    [['run', 'quikstart', '--out', 'x'], 'neither a preset'],
    [['run', 'bad.json', '--out', 'x'], 'data.train: must be at least 1'],
    [['run', 'quickstart', '--out', 'x', '--seed', 'one'], 'whole number'],
    [['score', 'rows.jsonl'], 'line 2: the row has no "reference" text'],
    [['score', 'empty.csv'], 'every reference is empty'],
    [['run', 'arm.json', '--out', 'x'], 'the name of a baseline'],
    [['extract', 'missing.py'], 'no such file or folder'],
    [['extract', '--history', '.'], 'not a git repository'],
    [['evaluate', 'a.py'], 'no documented function'],
    [['suggest', 'a.py', '--model', '.'], 'no config.json'],
  ]) {
    const { code, stdout, stderr } = await attempt(args);
    expect([code, stdout, stderr.trimEnd().split('\n')]).toEqual([
      1,
      '',
      [expect.stringContaining(message)],
    ]);
  }
  expect(await lab('--help')).toContain('Commands:');
});

test('npm run lab takes paths from the folder that it is called in', async () => {
  writeFiles({ 'src/a.py': 'def mine(): pass' });
  const checkout = dirname(dirname(dirname(MAIN)));
  const printed = await succeed('npm', [
    '--prefix',
    checkout,
    'run',
    '-s',
    'lab',
    '--',
    'extract',
    'src',
  ]);
  expect(linesOf(printed)).toMatchObject([{ func_name: 'mine' }]);
});

test('score reads a pipe', async () => {
  const row = '{"prediction": "a b", "reference": "a b"}';
  const printed = await succeed('sh', [
    '-c',
    `echo '${row}' | "$0" "$1" score /dev/stdin --json`,
    process.execPath,
    MAIN,
  ]);
  expect(JSON.parse(printed).metrics).toMatchObject({ n: 1, rougeL: 1 });
});
