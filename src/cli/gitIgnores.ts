// The lists outside a folder that git would apply inside it.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { OuterIgnore } from '../data/sources/exclusions';

/** Empty where git is not installed, or has no answer. */
function askGit(folder: string, ...args: string[]): string {
  const { status, stdout } = spawnSync('git', ['-C', folder, ...args], { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : '';
}

/** The user's own list, the repository's, and each .gitignore on the way down to `folder`. */
export async function outerIgnoresOf(folder: string): Promise<OuterIgnore[]> {
  const above: string[] = [];
  let root = folder;
  while (!existsSync(join(root, '.git'))) {
    if (dirname(root) === root) return [];
    above.unshift((root = dirname(root)));
  }
  const ofRepository = [
    askGit(root, 'config', '--path', 'core.excludesFile') ||
      join(process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'git/ignore'),
    askGit(root, 'rev-parse', '--git-path', 'info/exclude') || '.git/info/exclude',
  ];
  const lists = [
    ...ofRepository.map((file) => [root, resolve(root, file)]),
    ...above.map((place) => [place, join(place, '.gitignore')]),
  ];
  return Promise.all(
    lists
      .filter(([, file]) => existsSync(file))
      .map(async ([place, file]) => ({
        text: new TextDecoder().decode(await readFile(file)),
        between: place === folder ? '' : `${relative(place, folder).replaceAll(sep, '/')}/`,
      })),
  );
}
