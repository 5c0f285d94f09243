// The Python files that a commit edited, whether or not it renamed them.
import { readBlob, readTree, type TreeEntry } from 'isomorphic-git';
import { PYTHON } from './kinds';

export type Repository = Omit<Parameters<typeof readTree>[0], 'oid'>;

interface Version {
  path: string;
  oid: string;
}

/** The Python files of the first tree and of the second that the other lacks, or has otherwise. */
async function differences(
  repository: Repository,
  oids: (string | undefined)[],
  base = '',
  sides: Version[][] = [[], []],
): Promise<Version[][]> {
  const trees = await Promise.all(
    oids.map(async (oid) => {
      const entries = oid ? (await readTree({ ...repository, oid })).tree : [];
      return new Map(entries.map((entry): [string, TreeEntry] => [entry.path, entry]));
    }),
  );
  for (const name of new Set([...trees[1].keys(), ...trees[0].keys()])) {
    const entries = trees.map((tree) => tree.get(name));
    if (entries[0]?.oid === entries[1]?.oid) continue;
    const inner = entries.map((entry) => (entry?.type === 'tree' ? entry.oid : undefined));
    if (inner.some(Boolean)) await differences(repository, inner, `${base}${name}/`, sides);
    entries.forEach((entry, side) => {
      if (entry?.type === 'blob' && PYTHON.test(name))
        sides[side].push({ path: base + name, oid: entry.oid });
    });
  }
  return sides;
}

/** Past this many files on either side, a commit is not searched for renames. */
const RENAME_LIMIT = 200;

/** Each edited file, before and after. As in git, a file was renamed if half of it is in a new one. */
export async function editedFiles(
  repository: Repository,
  trees: string[],
): Promise<[Version, Version][]> {
  const [earlier, later] = await differences(repository, trees);
  const without = (side: Version[], other: Version[]) => {
    const taken = new Set(other.flatMap(({ path, oid }) => [path, oid]));
    return side.filter(({ path, oid }) => !taken.has(path) && !taken.has(oid));
  };
  const byPath = new Map(earlier.map((version) => [version.path, version]));
  const edits = later.flatMap((after): [Version, Version][] => {
    const before = byPath.get(after.path);
    return before ? [[before, after]] : [];
  });
  const [removed, added] = [without(earlier, later), without(later, earlier)];
  if (removed.length * added.length === 0 || Math.max(removed.length, added.length) > RENAME_LIMIT)
    return edits;

  async function withLines(version: Version) {
    const { blob } = await readBlob({ ...repository, oid: version.oid });
    return { version, lines: new Set(new TextDecoder().decode(blob).split('\n')) };
  }
  const candidates = new Set(await Promise.all(removed.map(withLines)));
  for (const { version, lines } of await Promise.all(added.map(withLines))) {
    const best = Array.from(candidates, (old) => ({
      old,
      share:
        [...lines].filter((line) => old.lines.has(line)).length /
        Math.max(lines.size, old.lines.size),
    }))
      .sort((a, b) => b.share - a.share)
      .at(0);
    if (best && best.share >= 0.5 && candidates.delete(best.old))
      edits.push([best.old.version, version]);
  }
  return edits;
}
