// How the command line tells apart the runs in one --out folder.
import type { Run } from './run';

const folderName = (name: string) =>
  name.replace(/[^\p{L}\p{N}._-]+/gu, '-').replace(/^\.+|\.+$/g, '') || 'run';

/** Oldest first, by names that are safe for a folder. A later namesake gets a number. */
export function byName(runs: readonly Run[]): Map<string, Run> {
  const named = new Map<string, Run>();
  const taken = new Set<string>();
  for (const run of runs.toSorted((a, b) => a.createdAt - b.createdAt)) {
    const plain = folderName(run.experiment.name);
    let name = plain;
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${plain}-${count}`;
    taken.add(name.toLowerCase());
    named.set(name, run);
  }
  return named;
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
      : named.get(folderName(name));
  if (run) return run;
  throw new Error(
    runs.length === 0
      ? 'There is no run in that folder.'
      : `There is no run "${name}" in that folder. It has: ${[...named.keys()].join(', ')}.`,
  );
}
