// Runs the built command line, and makes files for it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'playwright/test';

export const MAIN = resolve('dist/cli/main.js');
export const SHARED_DATA = resolve(process.env.SHARED_DATA ?? '../shared/data');

/** The running test's own folder. */
export function here(...parts) {
  mkdirSync(test.info().outputDir, { recursive: true });
  return test.info().outputPath(...parts);
}

export async function execute(
  command,
  args,
  { cwd = here(), env = {}, onStderr = (_text, _child) => {} } = {},
) {
  const child = spawn(command, args, {
    cwd,
    // Playwright forces colour on its workers, and Node warns of that beside a NO_COLOR.
    env: { ...process.env, FORCE_COLOR: undefined, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => onStderr((output.stderr += text), child));
  const [code] = await once(child, 'close');
  return { code, ...output };
}

export async function succeed(...command) {
  const { code, stdout, stderr } = await execute(...command);
  expect(code, stderr + stdout.slice(-2000)).toBe(0);
  return stdout;
}

export const attempt = (args, options) => execute(process.execPath, [MAIN, ...args], options);
export const lab = (...args) => succeed(process.execPath, [MAIN, ...args]);
export const readJson = (...parts) => JSON.parse(readFileSync(here(...parts), 'utf8'));
export const linesOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export function writeFiles(files, folder = '.') {
  for (const [name, content] of Object.entries(files)) {
    const path = here(join(folder, name));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === 'string' || content instanceof Uint8Array
        ? content
        : JSON.stringify(content),
    );
  }
  return here(folder);
}
