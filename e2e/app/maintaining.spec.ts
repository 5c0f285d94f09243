// A maintainer's commands, on a machine with no browser.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'playwright/test';
import { attempt, here, linesOf, succeed, writeFiles } from '../support/cli';

const STALE =
  'def add(a, c):\n    """Add.\n\n    Args:\n        a: The first.\n        b: Gone.\n    """\n    return a + c\n';
const READ = 'def read_file(path):\n    return open(path).read()\n';
const MODULE = '"""Tools."""\n\n\n';
const run = (args, options) =>
  attempt(args, { env: { CHROME_PATH: 'none', XDG_CACHE_HOME: here('cache') }, ...options });
const git = (...args) =>
  succeed('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args]);

test('check reports what suggest --update then mends', async () => {
  writeFiles({ 'a.py': `${MODULE}${STALE}\n\n${READ}`, 'test_a.py': READ });
  const found = await run(['check', '.']);
  expect([found.code, found.stdout.trim().split('\n')]).toEqual([
    1,
    [
      'a.py:4: add documents the parameter b, which it does not take',
      'a.py:4: add does not document its parameter c',
      'a.py:14: read_file has no docstring',
    ],
  ]);
  expect(linesOf((await run(['check', 'a.py', '--json'])).stdout)[0]).toEqual({
    path: 'a.py',
    name: 'add',
    line: 4,
    code: 'stale-parameter',
    message: expect.any(String),
  });

  const { stdout, stderr } = await run([
    'suggest',
    '.',
    '--model',
    'starter',
    '--update',
    '--write',
    '--json',
  ]);
  expect(stderr).toContain('Left alone: 2 in tests.');
  expect(linesOf(stdout)[1]).toEqual({
    path: 'a.py',
    name: 'read_file',
    kind: 'function',
    line: 14,
    docstring: expect.stringContaining('Args:'),
    confidence: expect.any(Number),
  });
  expect(readFileSync(here('a.py'), 'utf8')).toContain('a: The first.\n        c: ');
  expect(await run(['check', '.'])).toEqual({ code: 0, stdout: '', stderr: '' });
});

test('--since takes only what changed, and a file alone is read with its project', async () => {
  const base = `${MODULE}class Base:\n    """It."""\n\n    def run(self):\n        """Run."""\n`;
  writeFiles({ 'old.py': `${READ}\ndef edited(): pass\n`, 'moved.py': STALE, 'base.py': base });
  await git('init', '-q');
  await git('add', '.');
  await git('commit', '-qm', 'Start');
  await git('mv', 'moved.py', 'renamed.py');
  writeFiles({
    'old.py': `\n${READ}\ndef edited(): return 1\n`,
    'new.py': `${MODULE}from base import Base\nclass Heir(Base):\n    def run(self): pass\n`,
  });
  const namesIn = async (...args) =>
    linesOf((await run(['check', ...args, '--json'])).stdout).map(({ name }) => name);
  expect(await namesIn('.', '--since', 'HEAD')).toEqual(['Heir', 'edited']);
  expect(await namesIn('new.py')).toEqual(['Heir']);
  expect((await run(['check', '.', '--since', 'nowhere'])).stderr).toContain(
    'nowhere is no commit',
  );
});

test('an interrupted job goes on where it stopped', async () => {
  const functions = Array.from({ length: 150 }, (_, at) => READ.replace('file', `file_${at}`));
  writeFiles({ 'a.py': functions.join('\n') });
  const command = ['suggest', 'a.py', '--model', 'starter', '--summary-only'];
  await run(command, {
    onStderr: (text, child) => text.includes('Writing:') && child.kill('SIGKILL'),
  });
  const resumed = await run(command);
  expect(resumed.stderr).toMatch(/interrupted job, which had written [1-9]/);
  expect(readdirSync(here('cache/docstring-lab/jobs'))).toEqual([]);
  expect(resumed.stdout).toBe((await run(command)).stdout);
  expect(resumed.stdout).not.toContain('Args:');
});
