// Installs the lab outside the checkout, as a stranger would, and runs its main job from there.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'playwright/test';
import { succeed } from '../support/cli';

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
