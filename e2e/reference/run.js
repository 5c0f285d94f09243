// `npm run test:reference`: builds a pinned Python environment, has it record what the reference
// libraries compute, and holds the lab to that on both backends.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { resolve } from 'node:path';

const run = (command, ...args) => execFileSync(command, args, { stdio: 'inherit' });
const python = (process.env.PYTHON = resolve(
  process.platform === 'win32' ? '.venv/Scripts/python.exe' : '.venv/bin/python',
));
const data = process.env.SHARED_DATA ?? '../shared/data';

// Mirrors of the hub ask for years here, and httpcore2 2.19 overflows on more than 24 days.
if (Number(process.env.HF_HUB_ETAG_TIMEOUT) > 86_400) process.env.HF_HUB_ETAG_TIMEOUT = '86400';

if (!existsSync(data))
  throw new Error(`There is no ${data}. Set SHARED_DATA to the test data's folder.`);
if (!existsSync(python)) run('python3', '-m', 'venv', '.venv');
run(python, '-m', 'pip', 'install', '-qq', '-r', 'e2e/reference/requirements.txt');
mkdirSync('.venv/records', { recursive: true });
run(python, 'e2e/reference/small_model.py', '.venv/records/small.json');
run(python, 'e2e/reference/pretrained.py', 'real', data, '.venv/records');
run(python, 'e2e/reference/families.py', 'tiny', '.venv/records/families');
run(python, 'e2e/reference/families.py', 'real', data, '.venv/records');

// In Node, WASM has one thread, so the large models are measured beside the other checks.
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--project'];
const capacity = spawn(process.execPath, [...vitest, 'capacity'], { stdio: 'inherit' });
try {
  run(process.execPath, ...vitest, 'parity-*', '--no-file-parallelism');
  // Much of their time is Python's start-up, on one core.
  run(
    process.execPath,
    'node_modules/playwright/cli.js',
    'test',
    '--project',
    'reference',
    '--workers',
    '2',
  );
} catch (error) {
  capacity.kill();
  throw error;
}
process.exitCode = (await once(capacity, 'exit'))[0] ?? 1;
