import { gzipSync, zipSync } from 'fflate';
import { packTar } from 'modern-tar';
import { execFileSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { nodeAt } from '../../cli/disk';
import { all, bytesOf, read } from '../../testing/sources';
import { readHistory } from './history';

const define = (name) => `def ${name}():\n    return 1\n`;
const PROJECT = {
  '.gitignore': 'generated/\n*_pb2.py\n!kept_pb2.py\n',
  'app/main.py': define('main'),
  'app/kept_pb2.py': define('kept'),
  'app/api_pb2.py': define('api'),
  'app/build/__init__.py': define('own_package'),
  'app/broken.py': `${define('good')}\ndef bad(:\n    pass\n`,
  'build/lib/main.py': define('copy'),
  'env/pyvenv.cfg': '',
  'env/lib/six.py': define('theirs'),
  'generated/code.py': define('generated'),
};
function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'folders-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}
const outline = (items) =>
  items.map(({ kind, name, path, line }) =>
    kind === 'function' ? name : `${kind} ${path.replace(/^[^/]*\//, '')}${line ? `:${line}` : ''}`,
  );

test('a folder, a wheel and a tar.gz give the same rows, and say what they leave out', async () => {
  const entries = Object.entries(PROJECT).map(([name, text]) => [name, bytesOf(text)]);
  const tar = await packTar(
    entries.map(([name, body]) => ({ header: { name, size: body.length }, body })),
  );
  const sources = [
    Object.fromEntries(entries.map(([name, bytes]) => [`p/${name}`, bytes])),
    { 'p.whl': zipSync(Object.fromEntries(entries)) },
    { 'p.tar.gz': gzipSync(tar) },
  ];
  for (const files of sources) {
    expect(outline(await read(files))).toEqual([
      ...[
        'skipped app/api_pb2.py',
        'good',
        'broken app/broken.py:4',
        'own_package',
        'kept',
        'main',
      ],
      ...['skipped build/', 'skipped env/', 'skipped generated/'],
    ]);
  }
});

test('a folder of archives makes a project of each, less what is excluded', async () => {
  const wheel = zipSync({ 'a.py': bytesOf(define('a')), 'tests/b.py': bytesOf(define('b')) });
  const items = await read({ 'all/x.whl': wheel, 'all/y.whl': wheel }, { exclude: ['tests/'] });
  expect(items.filter(({ kind }) => kind === 'function').map(({ project }) => project)).toEqual([
    'all/x.whl',
    'all/y.whl',
  ]);
});

test('input past the limits is refused', async () => {
  const bomb = zipSync({ 'a.py': new Uint8Array(90 * 2 ** 20) }, { level: 1 });
  const items = await read({
    'bomb.zip': bomb,
    'huge.py': new Uint8Array(17 * 2 ** 20),
    'long.py': `def f():\n${'    x = 1\n'.repeat(21_000)}`,
  });
  expect(items.map(({ reason }) => reason)).toEqual([
    'its unpacked size is over the limit of 82 MiB',
    'the file is over the limit of 16 MiB',
    'f is over the limit of 200000 characters',
  ]);
});

test('a table of data in a Python file costs neither its functions nor the next file', async () => {
  const table = `TABLE = [\n${'    (1, 2, 3, 4),\n'.repeat(800_000)}]\n`;
  const items = await read({ 'p/a.py': `${table}${define('a')}`, 'p/b.py': define('b') });
  expect(items).toMatchObject([{ name: 'a', line: 800_003 }, { name: 'b' }]);
  expect(process.memoryUsage().rss).toBeLessThan(1e9);
});

test.each([
  ['a long string', `"${'a'.repeat(15e6)}"`],
  ['escaped bytes', `b"${'\\x00'.repeat(3.5e6)}"`],
  ['a string of many lines', `'''${'a\\x00"\n'.repeat(2e6)}'''`],
])('%s in a Python file is passed over', async (_, literal) => {
  expect(await read({ 'a.py': `DATA = ${literal}\n${define('a')}` })).toMatchObject([
    { name: 'a' },
  ]);
});

test('notebooks and tables that are passed over are counted', async () => {
  const items = await read({
    'p/a.py': define('a'),
    'p/b.ipynb': '{}',
    'p/c.csv': '',
    'p/d.jsonl': '',
  });
  expect(items.at(-1)).toEqual({
    kind: 'skipped',
    path: 'p/',
    reason: '2 tables and 1 notebook in it, passed over',
  });
});

test('a file on disk keeps its size past 4 GiB', async () => {
  const path = join(scratch(), 'rows.jsonl');
  const file = openSync(path, 'w');
  writeSync(file, 'end', 2 ** 32 + 5);
  closeSync(file);
  const source = await (await nodeAt(path)).open();
  expect(source.size).toBe(2 ** 32 + 8);
  expect(await source.read(source.size - 3, source.size)).toEqual(bytesOf('end'));
});

function repository() {
  const folder = scratch();
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  const git = (...args) =>
    execFileSync('git', [...settings.flatMap((one) => ['-c', one]), ...args], {
      cwd: folder,
      stdio: 'pipe',
    })
      .toString()
      .trim();
  git('init');
  function commit(text, name = 'a.py') {
    writeFileSync(join(folder, name), text);
    git('add', '.');
    git('commit', '-m', 'change');
    return git('rev-parse', 'HEAD');
  }
  return {
    git,
    commit,
    history: async (exclude) => all(readHistory(await nodeAt(folder, 'p'), exclude)),
  };
}

test('a history gives changes of meaning, and none of layout, comments or docstrings', async () => {
  const { git, commit, history } = repository();
  const commits = [
    "def f(a):\n    return (a, 'x')\n",
    'def f(a,):\n    """Pair it."""\n    # why\n    return a, "x"\n',
    'def f(a):\n    """Pair it."""\n    return a, "y"\n',
  ].map((text) => commit(text));
  const expected = [
    {
      kind: 'revision',
      project: 'p',
      path: 'a.py',
      name: 'f',
      commit: commits[2],
      about: { message: expect.any(String), time: expect.closeTo(Date.now(), -6) },
      before: 'def f(a,):\n    # why\n    return a, "x"',
      after: 'def f(a):\n    return a, "y"',
    },
  ];
  expect(await history()).toEqual(expected);
  git('gc');
  expect(await history()).toEqual(expected);
  expect(await history(['/a.py'])).toEqual([]);
});

test('an edit is found in a file that was renamed with it', async () => {
  const { git, commit, history } = repository();
  commit(`import os\n${define('f')}`);
  git('mv', 'a.py', 'b.py');
  commit(`import os\n${define('f').replace('1', '2')}`, 'b.py');
  expect(await history()).toMatchObject([{ path: 'b.py', name: 'f' }]);
});

test.each([
  [['extensions.objectFormat', 'sha256'], /SHA-256/],
  [['extensions.refStorage', 'reftable'], /reftable/],
  [['remote.origin.promisor', 'true'], /partial clone/],
  [['core.bare', 'false'], /shallow clone/],
])('a repository of one commit with %j names why it cannot be read', async (setting, cause) => {
  const { git, commit, history } = repository();
  commit(define('f'));
  git('config', ...setting);
  await expect(history()).rejects.toThrow(cause);
});
