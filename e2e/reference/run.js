// `npm run test:reference`: builds a pinned Python environment, has it record what the reference
// libraries compute, and holds the lab to that on both backends. `--quick` leaves out Dawn's parity and
// the large models.
import { execFileSync } from 'node:child_process';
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

const projects = process.argv.includes('--quick') ? ['parity-wasm'] : ['parity-*', 'capacity'];
// In Node's tests WASM has one thread, and so has Python as it starts, so two run at once.
run(
  process.execPath,
  'node_modules/vitest/vitest.mjs',
  'run',
  '--maxWorkers=2',
  ...projects.map((name) => `--project=${name}`),
);
run(
  process.execPath,
  'node_modules/playwright/cli.js',
  'test',
  '--project=reference',
  '--workers=2',
);
