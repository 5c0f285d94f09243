// Flattens vectors to two dimensions, and groups them. Layouts are x and y in turn.
import { Random } from '../engine/random';
import { dot, unitRows } from './vectors';

const FIT_ROWS = 2000;
const ITERATIONS = 30;

function addScaled(target: Float32Array, vector: Float32Array, factor: number): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * vector[i];
}

/** The first two principal components, by power iteration on a sample. */
export function pca(vectors: readonly Float32Array[]): Float32Array {
  const { length: width } = vectors[0];
  const random = new Random('pca');
  const sample = random.shuffled(vectors).slice(0, FIT_ROWS);
  const centre = new Float32Array(width);
  for (const vector of sample) addScaled(centre, vector, 1 / sample.length);
  const centred = sample.map((vector) => vector.map((value, i) => value - centre[i]));
  const axes: Float32Array[] = [];
  while (axes.length < 2) {
    let axis: Float32Array = new Float32Array(width).map(() => random.normal());
    for (let iteration = 0; iteration < ITERATIONS; iteration++) {
      const next = new Float32Array(width);
      for (const vector of centred) addScaled(next, vector, dot(vector, axis));
      for (const earlier of axes) addScaled(next, earlier, -dot(next, earlier));
      [axis] = unitRows(next, width);
    }
    axes.push(axis);
  }
  const origin = axes.map((axis) => dot(centre, axis));
  return new Float32Array(2 * vectors.length).map(
    (_, at) => dot(vectors[at >> 1], axes[at & 1]) - origin[at & 1],
  );
}

/** Turns or mirrors a centred layout to lie as close as it can to another of the same points. */
export function align(layout: Float32Array, to: ArrayLike<number>): Float32Array {
  const fits = [1, -1].map((mirror) => {
    let along = 0;
    let across = 0;
    for (let at = 0; at < layout.length; at += 2) {
      along += layout[at] * to[at] + mirror * layout[at + 1] * to[at + 1];
      across += layout[at] * to[at + 1] - mirror * layout[at + 1] * to[at];
    }
    return { mirror, angle: Math.atan2(across, along), score: Math.hypot(along, across) };
  });
  const [{ mirror, angle }] = fits.sort((a, b) => b.score - a.score);
  return layout.map((_, at) => {
    const x = layout[at & ~1];
    const y = mirror * layout[at | 1];
    return at & 1
      ? x * Math.sin(angle) + y * Math.cos(angle)
      : x * Math.cos(angle) - y * Math.sin(angle);
  });
}

/** Each unit vector's group, by spherical k-means. */
export function cluster(vectors: readonly Float32Array[], groups: number): Uint8Array {
  const sample = new Random('clusters').shuffled(vectors).slice(0, FIT_ROWS);
  let centres = sample.slice(0, groups);
  const nearest = (vector: Float32Array) => {
    const scores = centres.map((centre) => dot(vector, centre));
    return scores.indexOf(Math.max(...scores));
  };
  for (let iteration = 0; iteration < ITERATIONS / 2; iteration++) {
    const sums = centres.map((centre) => centre.slice());
    for (const vector of sample) addScaled(sums[nearest(vector)], vector, 1);
    centres = sums.map((sum) => unitRows(sum, sum.length)[0]);
  }
  return Uint8Array.from(vectors, nearest);
}
