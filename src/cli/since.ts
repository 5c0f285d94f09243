// Which definitions have changed since a commit.
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { listDefinitions, type Definition } from '../python/definitions';
import type { Parse } from '../python/parser';
import type { ProjectFile } from '../writing/project';

function git(folder: string, ...args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync('git', ['-C', folder, ...args], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (error) throw new Error(`--since needs git, which did not run: ${error.message}`);
  if (status !== 0) throw new Error(`--since: git says: ${stderr.trim().split('\n')[0]}`);
  return stdout;
}

/** A repository's working tree beside one of its commits. Paths are from its top. */
class Comparison {
  private readonly commit: string;
  private readonly committed: Set<string>;
  /** The earlier path of each file that differs. */
  private readonly changed = new Map<string, string>();

  constructor(
    readonly top: string,
    ref: string,
  ) {
    try {
      this.commit = git(top, 'rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`).trim();
    } catch (cause) {
      throw new Error(`--since: ${ref} is no commit of ${top}. A shallow clone may lack it.`, {
        cause,
      });
    }
    this.committed = new Set(git(top, 'ls-tree', '-rz', '--name-only', this.commit).split('\0'));
    const listing = git(top, 'diff', '-z', '--name-status', '--find-renames', this.commit, '--');
    for (const [, old, renamed, path] of listing.matchAll(
      /R\d*\0([^\0]*)\0([^\0]*)\0|\w\d*\0([^\0]*)\0/g,
    ) as Iterable<(string | undefined)[]>)
      this.changed.set(renamed ?? path ?? '', old ?? path ?? '');
  }

  /** Empty for a new file, and undefined for one that is as it was. */
  earlierText(path: string): string | undefined {
    const earlier = this.changed.get(path);
    if (!this.committed.has(earlier ?? path)) return '';
    return earlier === undefined
      ? undefined
      : git(this.top, 'cat-file', 'blob', `${this.commit}:${earlier}`);
  }
}

/** A class or a module counts only when it is new, or else any change within it would count. */
function identityOf({ name, scope, code, docstring, staleness }: Definition): string {
  if (scope === 'module') return scope;
  const lines = (text?: string | null) => text?.split(/\r\n?|\n/);
  return JSON.stringify([name, lines(docstring), lines(scope ? staleness?.subject.code : code)]);
}

/** The files again, with only the definitions that are new or changed, in the working tree too. */
export function changedSince(
  parse: Parse,
  files: readonly ProjectFile[],
  ref: string,
): ProjectFile[] {
  const tops = new Map<string, string>();
  const comparisons = new Map<string, Comparison>();
  return files.flatMap((file) => {
    const path = realpathSync(file.path);
    const top =
      tops.get(dirname(path)) ?? git(dirname(path), 'rev-parse', '--show-toplevel').trim();
    const comparison = comparisons.get(top) ?? new Comparison(top, ref);
    tops.set(dirname(path), top);
    comparisons.set(top, comparison);
    const earlier = comparison.earlierText(relative(top, path).replaceAll(sep, '/'));
    if (earlier === undefined) return [];
    const known = new Set(listDefinitions(parse, earlier).functions.map(identityOf));
    return { ...file, definitions: file.definitions.filter((one) => !known.has(identityOf(one))) };
  });
}
