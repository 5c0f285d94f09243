import { expect, test } from 'vitest';
import { choosePoints } from './points';

const revisions = (name, count) =>
  Array.from({ length: count }, (_, at) => ({
    kind: 'revision',
    project: 'p',
    path: 'a.py',
    name,
    commit: `${at}`,
    before: `def ${name}(): return ${at}`,
    after: `def ${name}(): return ${at + 1}`,
  }));

test("a revision's negative is never another version of its function", () => {
  const { points, triplets } = choosePoints(
    [...revisions('often', 30), ...revisions('once', 1)],
    100,
  );
  expect(triplets).toHaveLength(31);
  for (const { anchor, negative } of triplets)
    expect(points[negative].name).not.toBe(points[anchor].name);
});
