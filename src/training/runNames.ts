// How the command line tells apart the runs in one --out folder.
import type { Run } from './run';

export const fileName = (name: string): string =>
  name.replace(/[^\p{L}\p{N}._-]+/gu, '-').replace(/^\.+|\.+$/g, '') || 'run';

/** Returns what makes names safe for files. A later namesake gets a number. */
export function fileNamer(): (name: string) => string {
  const taken = new Set<string>();
  return (wanted) => {
    const plain = fileName(wanted);
    let name = plain;
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${plain}-${count}`;
    taken.add(name.toLowerCase());
    return name;
  };
}

/** Oldest first, by the names of their folders. */
export function byName(runs: readonly Run[]): Map<string, Run> {
  const nameOf = fileNamer();
  return new Map(
    runs
      .toSorted((a, b) => a.createdAt - b.createdAt)
      .map((run) => [nameOf(run.experiment.name), run]),
  );
}

/** Without a name, the one that finished last, or if none has, the newest. */
export function chooseRun(runs: readonly Run[], name?: string): Run {
  const named = byName(runs);
  const finished = [...named.values()]
    .filter(({ status }) => status === 'finished')
    .sort((a, b) => (a.finishedAt ?? a.createdAt) - (b.finishedAt ?? b.createdAt));
  const run =
    name === undefined
      ? (finished.at(-1) ?? [...named.values()].at(-1))
      : named.get(fileName(name));
  if (run) return run;
  throw new Error(
    runs.length === 0
      ? 'There is no run in that folder.'
      : `There is no run "${name}" in that folder. It has: ${[...named.keys()].join(', ')}.`,
  );
}
