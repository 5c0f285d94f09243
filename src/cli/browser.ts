// Finds a Chrome or Chromium for Playwright to drive, and gets one if the machine has none.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { chromium, type LaunchOptions } from 'playwright';

const NAMES = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser'];

function findInstalled(): string | undefined {
  const { PATH = '', PROGRAMFILES = '', LOCALAPPDATA = '' } = process.env;
  return [
    ...PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name))),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    ...[PROGRAMFILES, LOCALAPPDATA].map((root) =>
      join(root, 'Google/Chrome/Application/chrome.exe'),
    ),
    chromium.executablePath(),
  ].find((path) => isAbsolute(path) && existsSync(path));
}

function succeeds(command: string, ...args: string[]): boolean {
  return spawnSync(command, args, { stdio: ['ignore', 2, 2] }).status === 0;
}

function install(): string | undefined {
  process.stderr.write('No Chrome or Chromium is installed: getting Chromium.\n');
  const playwright = dirname(createRequire(import.meta.url).resolve('playwright/package.json'));
  const cli = [join(playwright, 'cli.js'), 'install', '--no-shell', 'chromium'];
  // A container often lacks the libraries that the download needs, or reaches only a package mirror.
  const root = process.platform === 'linux' && process.getuid?.() === 0;
  const downloaded = succeeds(process.execPath, ...cli, ...(root ? ['--with-deps'] : []));
  if (!downloaded && root && succeeds('apt-get', 'update', '-qq')) {
    succeeds('apt-get', 'install', '-y', '-qq', 'chromium');
  }
  return findInstalled();
}

/**
 * A snap has a temporary folder of its own, and shares only this one. Ubuntu's `chromium-browser`
 * is a script that starts the snap.
 */
export function snapFolderOf(executable: string): string | undefined {
  const script = statSync(executable).size < 2 ** 16 ? readFileSync(executable, 'latin1') : '';
  const name = /\/snap\/bin\/([\w-]+)/.exec(`${executable} ${script}`)?.[1];
  if (name === undefined) return undefined;
  const folder = join(homedir(), 'snap', name, 'common');
  mkdirSync(folder, { recursive: true });
  return folder;
}

export function launchOptions(
  extraArgs: string[] = [],
): LaunchOptions & { executablePath: string } {
  const executablePath = process.env.CHROME_PATH ?? findInstalled() ?? install();
  if (!executablePath || !existsSync(executablePath)) {
    throw new Error(
      'Found no Chrome or Chromium. Install one, or set CHROME_PATH to its executable.',
    );
  }
  // Headless Chromium offers no WebGPU adapter without these, and on Linux no GPU without Vulkan.
  const args = ['--enable-unsafe-webgpu', '--enable-gpu', '--ignore-gpu-blocklist'];
  // Without this, the profile's timestamps are rounded to 0.1 ms.
  args.push('--enable-webgpu-developer-features');
  // On Windows, Chrome ignores the page's preference among several GPUs.
  args.push('--force_high_performance_gpu');
  if (process.platform === 'linux' && ['/dev/dri', '/dev/nvidiactl'].some(existsSync)) {
    args.push('--enable-features=Vulkan', '--use-angle=vulkan', '--disable-vulkan-surface');
  }
  const own = process.env.CHROME_FLAGS?.split(' ').filter(Boolean) ?? [];
  return { executablePath, args: [...args, ...own, ...extraArgs] };
}
