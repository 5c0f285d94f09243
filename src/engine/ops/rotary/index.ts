// Rotary position embedding (https://arxiv.org/abs/2104.09864). As in Transformers, a head's i-th
// value is paired with the i-th of its second half.
import { perBackend } from '../../device';
import { sliceColumns, upload, type Matrix } from '../../matrix';
import type { Pass } from '../../pass';
import { rotateCpu } from './cpu';
import { rotateGpu } from './gpu';

const turn = perBackend({ webgpu: rotateGpu, wasm: rotateCpu });

/** `[tokens, headDim]`, made on the host, as WGSL's `sin` is accurate only near zero. */
export function rotaryAngles(
  positionIds: Int32Array,
  frequencies: readonly number[],
  scale = 1,
): Matrix {
  const half = frequencies.length;
  const table = new Float32Array(2 * half * positionIds.length);
  positionIds.forEach((position, token) => {
    for (let i = 0; i < half; i++) {
      table[2 * half * token + i] = scale * Math.cos(position * frequencies[i]);
      table[2 * half * token + half + i] = scale * Math.sin(position * frequencies[i]);
    }
  });
  return upload(table, 2 * half);
}

/** Turns the first `heads` heads of `x` in place, so no op may have saved it. */
export function rotate({ tape }: Pass, x: Matrix, angles: Matrix, heads: number): void {
  const headsOf = (matrix: Matrix) => sliceColumns(matrix, 0, heads * angles.columns);
  turn({ x: headsOf(x), angles, direction: 1 });
  if (tape?.tracks(x)) {
    tape.record(x, [angles], (dOut) => {
      turn({ x: headsOf(dOut), angles, direction: -1 });
      tape.add(x, dOut);
    });
  }
}
