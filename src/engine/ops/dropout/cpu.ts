import type { Matrix } from '../../matrix';
import { variable, type Value } from '../../wasm/assembler';
import { byRows, eachColumn, eachTask, rowOf, type Columns } from '../../wasm/kernel';
import { add, and, atLeast, constant, multiply, shiftRight, splatInt, xor } from '../../wasm/simd';
import { maskArguments, type DropoutMask } from './mask';

function hash32(value: Value): Value {
  const x = variable(value);
  x.set(multiply(xor(x, shiftRight(x, 16)), 0x7feb352d));
  x.set(multiply(xor(x, shiftRight(x, 15)), 0x846ca68b));
  return xor(x, shiftRight(x, 16));
}

type Drop = (columns: Columns, value: Value) => Value;

/** Returns a function that applies one row of the mask, inside a kernel that has `maskArguments`. */
export function dropperOf(
  mask: DropoutMask | undefined,
  u: Record<'seed' | 'threshold' | 'keepScale', Value>,
  row: Value,
): Drop {
  if (!mask) return (_, value) => value;
  const seeds = variable(
    add(hash32(xor(splatInt(u.seed), hash32(splatInt(row)))), constant('ints', 0, 1, 2, 3)),
  );
  const threshold = variable(splatInt(u.threshold));
  return ({ at }, value) =>
    multiply(
      value,
      and(u.keepScale, atLeast(hash32(add(seeds, shiftRight(splatInt(at), 2))), threshold)),
    );
}

export function applyMaskCpu(x: Matrix, mask: DropoutMask, out: Matrix): void {
  eachTask(
    'dropout',
    byRows(x, 16),
    { matrices: { x, out }, ...maskArguments(mask, { ints: { columns: x.columns } }) },
    (row, u) => {
      const inputs = rowOf(u.x, row);
      const outputs = rowOf(u.out, row);
      const drop = dropperOf(mask, u, row);
      eachColumn(u.columns, (c) => {
        c.write(outputs, drop(c, c.read(inputs)));
      });
    },
  );
}
