import { variable } from '../../wasm/assembler';
import { byRows, eachColumn, eachTask, rowOf } from '../../wasm/kernel';
import { add, loop, multiply, multiplyAdd, subtract } from '../../wasm/simd';
import type { Rotation } from './types';

export function rotateCpu({ x, angles, direction }: Rotation): void {
  const args = {
    matrices: { x, angles },
    ints: { heads: x.columns / angles.columns, half: angles.columns / 2 },
    floats: { direction },
  };
  eachTask('rotate', byRows(x, 8), args, (row, u) => {
    const halfBytes = variable(multiply(u.half, 4));
    const cosines = rowOf(u.angles, row);
    const sines = variable(add(cosines, halfBytes));
    loop(0, u.heads, 1, (head) => {
      const lower = variable(add(rowOf(u.x, row), multiply(head, halfBytes, 2)));
      const upper = variable(add(lower, halfBytes));
      eachColumn(u.half, (c) => {
        const a = variable(c.read(lower));
        const b = variable(c.read(upper));
        const sine = variable(multiply(c.read(sines), u.direction));
        c.write(lower, subtract(multiply(a, c.read(cosines)), multiply(b, sine)));
        c.write(upper, multiplyAdd(a, sine, multiply(b, c.read(cosines))));
      });
    });
  });
}
