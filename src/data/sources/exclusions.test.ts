import { zipSync } from 'fflate';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { nodeAt } from '../../cli/disk';
import { all, bytesOf, read } from '../../testing/sources';
import { readProject } from '../../writing/project';
import { readSources } from './read';

const CODE = 'def f():\n    return 1\n';
const pathsOf = (items) => items.filter(({ kind }) => kind === 'function').map(({ path }) => path);

function repository(files) {
  const root = mkdtempSync(join(tmpdir(), 'exclusions-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const git = (...args) =>
    execFileSync('git', args, { cwd: root, encoding: 'utf8', stdio: 'pipe' });
  git('init');
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const nodes = (...paths) => Promise.all(paths.map((path) => nodeAt(join(root, path), path)));
  return { root, git, nodes };
}

test('a folder inside a repository holds what git says it does', async () => {
  const names = [
    'local_settings',
    'only_here',
    'deep/only_here',
    'mine',
    'global',
    'kept_pb2',
    'a_pb2',
    'main',
  ];
  const { root, git, nodes } = repository({
    '.gitignore': 'local_settings.py\n/app/src/only_here.py\n*_pb2.py\n',
    'app/.gitignore': '!kept_pb2.py\n',
    '.git/info/exclude': 'mine.py\n',
    'own-ignores': 'global.py\n',
    ...Object.fromEntries(names.map((name) => [`app/src/${name}.py`, CODE])),
  });
  git('config', 'core.excludesFile', join(root, 'own-ignores'));
  const expected = git('ls-files', '--others', '--exclude-standard', 'app/src').trim().split('\n');
  expect(expected).toHaveLength(3);
  expect(pathsOf(await all(readSources(await nodes('app/src'))))).toEqual(expected);
  expect(
    (await readProject(await nodes('app/src'), async () => undefined)).files.map(
      ({ path }) => path,
    ),
  ).toEqual(expected);
});

test('what is ignored is read if it is named itself, and nothing is read twice', async () => {
  const { nodes } = repository({ '.gitignore': 'data/\nb.py\n', 'data/a.py': CODE, 'b.py': CODE });
  const items = await all(readSources(await nodes('data', 'data', 'data/a.py', 'b.py')));
  expect(pathsOf(items)).toEqual(['data/a.py', 'b.py']);
});

test("the page honours a repository's own list too", async () => {
  expect(
    pathsOf(await read({ 'p/.git/info/exclude': 'a.py', 'p/a.py': CODE, 'p/b.py': CODE })),
  ).toEqual(['p/b.py']);
});

test.each([
  'gen',
  'gen/',
  '/gen',
  'src/gen',
  'app/src/gen/',
  './app/src/gen',
  'app/src/gen/*.py',
  'ROOT/app/src/gen',
])('the pattern %s leaves out that folder, whatever a .gitignore says', async (pattern) => {
  const { root, nodes } = repository({
    'app/src/.gitignore': '!gen\n!*.py\n',
    'app/src/a.py': CODE,
    'app/src/gen/b.py': CODE,
  });
  const exclude = [pattern.replace('ROOT', root)];
  expect(pathsOf(await all(readSources(await nodes('app/src'), { exclude })))).toEqual([
    'app/src/a.py',
  ]);
});

test('patterns apply to files that are named, to archives and to the rows of tables', async () => {
  const { nodes } = repository({
    'gen/a.py': CODE,
    'x.whl': zipSync({ 'pkg/a.py': bytesOf(CODE), 'pkg/b.py': bytesOf(CODE) }),
    'rows.jsonl': ['gen/c.py', 'c.py']
      .map((path) => JSON.stringify({ path, code: CODE }))
      .join('\n'),
  });
  const exclude = ['gen/', 'x.whl/pkg/a.py'];
  const items = await all(readSources(await nodes('gen/a.py', 'x.whl', 'rows.jsonl'), { exclude }));
  expect(pathsOf(items)).toEqual(['x.whl/pkg/b.py', 'c.py']);
  expect(items.filter(({ kind }) => kind === 'skipped')).toHaveLength(3);
});
