// Runs the manual's examples of the library as they stand, from the packed package, outside the checkout.
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, test } from 'playwright/test';
import sirv from 'sirv';
import { madeUpFunctions } from '../../src/testing/madeUp';
import { execute, succeed } from '../support/cli';

const manual = readFileSync('docs/library.md', 'utf8');
const examplesIn = (language) =>
  Array.from(
    manual.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm')),
    ([, code]) => code,
  );

test('the examples of the library pass the type checker, and run in Node and in a page', async ({
  page,
}) => {
  const cwd = mkdtempSync(join(tmpdir(), 'library-'));
  const packed = await succeed('npm', ['pack', '--silent', '--pack-destination', cwd], {
    cwd: '.',
  });
  writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
  const packages = [packed.trim().split('\n').at(-1), '@tensorflow/tfjs-core@4', '@types/node@26'];
  await succeed('npm', ['install', '--no-audit', '--no-fund', ...packages], { cwd });
  writeFileSync(
    join(cwd, 'shapes.py'),
    madeUpFunctions(96)
      .map(({ whole }) => `${whole}\n`)
      .join('\n\n'),
  );

  const scripts = examplesIn('js').map((code, index) => {
    writeFileSync(join(cwd, `example${index}.ts`), code);
    return `example${index}.ts`;
  });
  const flags = [
    '--noEmit',
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--types',
    'node',
  ];
  const check = (...files) =>
    execute(resolve('node_modules/.bin/tsc'), [...flags, ...files], { cwd });
  expect(await check(...scripts)).toMatchObject({ code: 0, stdout: '' });
  writeFileSync(join(cwd, 'wrong.ts'), "import { score } from 'docstring-lab';\nscore([1], []);");
  expect((await check('wrong.ts')).stdout).toContain("'number' is not assignable to type 'string'");

  const printed = [];
  for (const script of scripts)
    printed.push((await succeed(process.execPath, [script], { cwd })).trim());
  const [scored, found, trained] = printed;
  expect(Number(scored.split(' ').at(-1))).toBeGreaterThan(0.2);
  expect(found).toBe('close_socket');
  const [first, last] = trained.split(' ').map(Number);
  expect(last).toBeLessThan(first / 2);

  const command = join(cwd, 'node_modules/.bin/docstring-lab');
  const evaluation = await succeed(
    command,
    ['evaluate', 'shapes.py', '--model', 'tuned', '--json'],
    { cwd },
  );
  const { metrics, overlap } = JSON.parse(evaluation);
  expect(metrics.rougeL).toBeGreaterThan(Number(scored.split(' ').at(-1)) + 0.1);
  expect(overlap).toBe(96);

  writeFileSync(join(cwd, 'index.html'), examplesIn('html')[0]);
  const server = createServer(sirv(cwd, { dev: true }));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await expect(page.locator('body')).toHaveText(/^Read.* file/);
  server.close().closeAllConnections();
  rmSync(cwd, { recursive: true });
});
