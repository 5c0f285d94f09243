import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync, zipSync } from 'fflate';
import { packTar } from 'modern-tar';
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

test('a history gives changes of meaning, and none of layout, comments or docstrings', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'history-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const git = (...args) =>
    execFileSync(
      'git',
      [
        '-c',
        'user.name=Test',
        '-c',
        'user.email=test@example.com',
        '-c',
        'commit.gpgsign=false',
        ...args,
      ],
      { cwd: folder, stdio: 'pipe' },
    )
      .toString()
      .trim();
  git('init');
  const commits = [
    "def f(a):\n    return (a, 'x')\n",
    'def f(a,):\n    """Pair it."""\n    # why\n    return a, "x"\n',
    'def f(a):\n    """Pair it."""\n    return a, "y"\n',
  ].map((text) => {
    writeFileSync(join(folder, 'a.py'), text);
    git('add', '.');
    git('commit', '-m', 'change');
    return git('rev-parse', 'HEAD');
  });
  const expected = [
    {
      kind: 'revision',
      project: 'p',
      path: 'a.py',
      name: 'f',
      commit: commits[2],
      before: 'def f(a,):\n    # why\n    return a, "x"',
      after: 'def f(a):\n    return a, "y"',
    },
  ];
  expect(await all(readHistory(await nodeAt(folder, 'p')))).toEqual(expected);
  git('gc');
  expect(await all(readHistory(await nodeAt(folder, 'p')))).toEqual(expected);
});
