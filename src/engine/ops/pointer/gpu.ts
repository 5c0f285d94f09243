import type { Matrix } from '../../matrix';
import { LOWEST } from '../../webgpu/kernel';
import { eachElement } from '../../webgpu/shapes';
import { queryRanges } from '../attention/layout';
import type { Pointer, PointerGradients } from './types';

export function scoreGpu({ queries, keys, layout, scale }: Pointer, scores: Matrix): void {
  const args = {
    read: { queries, keys, ranges: layout.keyRanges },
    write: { scores },
    ints: { width: queries.columns },
    floats: { scale },
  };
  eachElement(
    'pointer',
    scores,
    args,
    () => /* wgsl */ `
    fn each(row: u32, place: u32) {
      let key = ranges(row, 0u) + place;
      if (key >= ranges(row, 1u)) { return; }
      var sum = 0.0;
      for (var c = 0u; c < u.width; c++) { sum += queries(row, c) * keys(key, c); }
      set_scores(row, place, sum * u.scale);
    }`,
  );
}

export function scoreBackwardGpu(
  { queries, keys, layout, scale }: Pointer,
  { dScores, dQueries, dKeys }: PointerGradients,
): void {
  const sides = [
    { out: dQueries, other: keys, ranges: layout.keyRanges, score: 'dScores(row, i - first)' },
    {
      out: dKeys,
      other: queries,
      ranges: queryRanges(layout),
      score: 'dScores(i, ranges(row, 2u))',
    },
  ];
  for (const { out, other, ranges, score } of sides) {
    const args = {
      read: { dScores, other, ranges },
      write: { out },
      floats: { scale },
      variant: [score],
    };
    eachElement(
      'pointerBackward',
      out,
      args,
      () => /* wgsl */ `
      fn each(row: u32, c: u32) {
        let first = ranges(row, 0u);
        var sum = 0.0;
        for (var i = first; i < ranges(row, 1u); i++) { sum += ${score} * other(i, c); }
        set_out(row, c, sum * u.scale);
      }`,
    );
  }
}

/** Defines `name(row, count)`: the log of the sum of exponentials of a row's first entries. */
export function logSumExpShader(name: string, matrix: string): string {
  return /* wgsl */ `
    fn ${name}(row: u32, count: u32) -> f32 {
      var highest = ${LOWEST};
      for (var c = lane; c < count; c += LANES) { highest = max(highest, ${matrix}(row, c)); }
      highest = rowMax(highest);
      var total = 0.0;
      for (var c = lane; c < count; c += LANES) { total += exp(${matrix}(row, c) - highest); }
      return highest + log(rowSum(total));
    }`;
}

/** For a row kernel that has bound a `Copy`'s matrices under their own names. */
export const COPY_SHADER = /* wgsl */ `
  ${logSumExpShader('sourceLogSumExp', 'scores')}
  fn logAdd(a: f32, b: f32) -> f32 { return max(a, b) + log(1.0 + exp(-abs(a - b))); }
  fn logSigmoid(x: f32) -> f32 { return -logAdd(0.0, -x); }`;
