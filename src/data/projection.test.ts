import { expect, test } from 'vitest';
import { Random } from '../engine/random';
import { umap } from '../map/umap';
import { align, cluster, pca } from './projection';
import { unitRows } from './vectors';

test('PCA finds the plane that points lie in, up to a turn or a mirror', () => {
  const plane = [
    [3, 1],
    [-3, 1],
    [1, -2],
    [-1, 0],
  ];
  const layout = pca(plane.map(([x, y]) => Float32Array.of(5, 0.6 * x, y, -0.8 * x)));
  align(layout, plane.flat()).forEach((value, at) =>
    expect(value).toBeCloseTo(plane.flat()[at], 3),
  );
});

test('UMAP and clustering keep two groups apart', () => {
  const random = new Random('groups');
  const vectors = unitRows(
    new Float32Array(120 * 8).map(
      (_, at) => 0.1 * random.normal() + Number(at % 8 === (at >> 3) % 2),
    ),
    8,
  );
  expect([...cluster(vectors, 2)].map((group, row, groups) => group === groups[0])).toEqual(
    vectors.map((_, row) => row % 2 === 0),
  );
  const layout = umap(vectors, () => {});
  const apart = (a, b) =>
    Math.hypot(layout[2 * a] - layout[2 * b], layout[2 * a + 1] - layout[2 * b + 1]);
  const nearest = vectors.map(
    (_, row) => [...vectors.keys()].sort((a, b) => apart(row, a) - apart(row, b))[1],
  );
  expect(nearest.filter((other, row) => other % 2 !== row % 2)).toEqual([]);
});
