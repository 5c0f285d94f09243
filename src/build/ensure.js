// Installs and builds whatever is missing or stale. It is JavaScript, as it runs before any install.
// Nothing goes to stdout, which belongs to the command that follows.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('../..', import.meta.url)));

/** @type {(path: string) => number} */
function changedAt(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(
    0,
    ...readdirSync(path)
      .filter((name) => !/\.test\.|^testing$/.test(name))
      .map((name) => changedAt(join(path, name))),
  );
}

/** @type {(...args: string[]) => void} */
function node(...args) {
  const { status } = spawnSync(process.execPath, args, { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// While npm itself is installing, it calls this as `prepare`, and only the build is wanted.
const installing = process.env.npm_lifecycle_event === 'prepare' && existsSync('node_modules/vite');
if (
  !installing &&
  changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json') - 2000
) {
  process.stderr.write('Installing dependencies.\n');
  node(
    process.env.npm_execpath ?? 'npm',
    'ci',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--dry-run=false',
    '--global=false',
  );
}

const SOURCES = [
  'src',
  'workers',
  'public',
  'index.html',
  'vite.config.ts',
  'package.json',
  'package-lock.json',
];
if (changedAt('dist/.built') < Math.max(...SOURCES.map(changedAt))) {
  process.stderr.write('Building the lab.\n');
  for (const flags of [[], ['--ssr']])
    node('node_modules/vite/bin/vite.js', 'build', '--logLevel', 'error', ...flags);
  writeFileSync('dist/.built', '');
}
