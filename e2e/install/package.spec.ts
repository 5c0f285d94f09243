// Installs the lab outside the checkout, as a stranger would, and runs its main job from there.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'playwright/test';
import { execute, succeed } from '../support/cli';

const SOURCES = {
  'npm pack': async (folder) =>
    join(
      folder,
      (await succeed('npm', ['pack', '--silent', '--pack-destination', folder], { cwd: '.' }))
        .trim()
        .split('\n')
        .at(-1),
    ),
  'a git URL': () => `git+${pathToFileURL('.').href}`,
};

test('with no browser, the hooks run under pre-commit', async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'hooked-'));
  const commit = (await succeed('git', ['rev-parse', 'HEAD'], { cwd: '.' })).trim();
  const hooks = [
    { id: 'docstring-lab-check' },
    { id: 'docstring-lab-suggest', args: ['--model=starter'] },
  ];
  const config = { repos: [{ repo: resolve('.'), rev: commit, hooks }] };
  const project = join(cwd, 'project');
  await succeed('python3', ['-m', 'venv', 'tools'], { cwd });
  await succeed('tools/bin/pip', ['install', '-q', 'pre-commit==4.7.0'], { cwd });
  await succeed('git', ['init', '-q', project]);
  writeFileSync(join(project, '.pre-commit-config.yaml'), JSON.stringify(config));
  writeFileSync(
    join(project, 'files.py'),
    '"""Files."""\n\n\ndef read_file(path):\n    return open(path).read()\n',
  );
  // pre-commit prefers a `nodejs` to `node`, and a system's may be old.
  symlinkSync(process.execPath, join(cwd, 'tools/bin/nodejs'));
  const env = {
    PATH: [join(cwd, 'tools/bin'), process.env.PATH].join(delimiter),
    PRE_COMMIT_HOME: join(cwd, 'home'),
    CHROME_PATH: join(cwd, 'no browser'),
  };
  async function runHooks() {
    await succeed('git', ['add', '.'], { cwd: project });
    return execute(join(cwd, 'tools/bin/pre-commit'), ['run'], { cwd: project, env });
  }

  const first = await runHooks();
  expect([first.code, first.stdout]).toEqual([
    1,
    expect.stringContaining('files.py:4: read_file has no docstring'),
  ]);
  expect(readFileSync(join(project, 'files.py'), 'utf8')).toContain('Args:');
  const second = await runHooks();
  expect([second.code, second.stdout.match(/Passed/g)]).toEqual([0, ['Passed', 'Passed']]);
  rmSync(cwd, { recursive: true });
});

for (const [name, specify] of Object.entries(SOURCES)) {
  test(`installed from ${name}, it serves the app and runs quickstart`, async ({ page }) => {
    const cwd = mkdtempSync(join(tmpdir(), 'installed-'));
    await succeed('npm', ['init', '-y'], { cwd });
    await succeed(
      'npm',
      ['install', '--no-audit', '--no-fund', '--allow-git=root', await specify(cwd)],
      { cwd },
    );
    const command = join(cwd, 'node_modules/.bin/docstring-lab');

    const port = String(Number(process.env.LAB_TEST_PORT) + 1);
    const server = spawn(command, ['--port', port], { cwd });
    try {
      await page.goto(/http\S+/.exec(await once(server.stdout, 'data'))[0]);
      await expect(page.getByTestId('summary')).not.toBeEmpty();
    } finally {
      server.kill();
    }

    await succeed(command, ['run', 'quickstart', '--out', 'out'], { cwd });
    const { arms } = JSON.parse(readFileSync(join(cwd, 'out/report.json'), 'utf8'));
    expect(arms.map(({ initialLoss, finalLoss }) => finalLoss < initialLoss)).toEqual([
      true,
      true,
      true,
    ]);
    rmSync(cwd, { recursive: true });
  });
}
