import { variable, type Value } from '../../wasm/assembler';
import { byRows, eachColumn, eachTask, rowOf, type Columns } from '../../wasm/kernel';
import {
  acrossLanes,
  add,
  constant,
  divide,
  loadOne,
  multiply,
  multiplyAdd,
  sqrt,
  storeOne,
  subtract,
  zeros,
} from '../../wasm/simd';
import { dropperOf } from '../dropout/cpu';
import { maskArguments } from '../dropout/mask';
import type { NormBackward, NormForward } from './types';

function rowMean(u: Record<'columns' | 'share', Value>, term: (c: Columns) => Value): Value {
  const total = variable(zeros());
  eachColumn(u.columns, (c) => {
    total.set(add(total, c.term(term(c))));
  });
  return variable(multiply(acrossLanes(add, total), u.share));
}

export function normCpu({
  centred,
  x,
  residual,
  gain,
  shift,
  sum,
  moments,
  normed,
  mask,
  epsilon,
}: NormForward): void {
  const args = maskArguments(mask, {
    ints: { columns: x.columns },
    floats: { epsilon, share: 1 / x.columns },
    variant: [centred],
  });
  eachTask(
    'norm',
    byRows(x, 30),
    { matrices: { x, residual, gain, shift, sum, moments, normed }, ...args },
    (row, u) => {
      const [inputs, sums, outputs, kept] = [u.x, u.sum, u.normed, u.moments].map((matrix) =>
        rowOf(matrix, row),
      );
      const stream = u.residual && rowOf(u.residual, row);
      const drop = dropperOf(mask, u, row);
      const average = rowMean(u, (c) => {
        const value = variable(add(drop(c, c.read(inputs)), ...(stream ? [c.read(stream)] : [])));
        c.write(sums, value);
        return value;
      });
      const mean = centred ? average : zeros();
      const variance = rowMean(u, (c) => {
        const deviation = variable(subtract(c.read(sums), mean));
        return multiply(deviation, deviation);
      });
      const scale = variable(divide(constant('floats', 1), sqrt(add(variance, u.epsilon))));
      eachColumn(u.columns, (c) => {
        c.write(
          outputs,
          multiplyAdd(
            multiply(subtract(c.read(sums), mean), scale),
            c.read(u.gain.start),
            u.shift ? c.read(u.shift.start) : 0,
          ),
        );
      });
      storeOne(kept, mean);
      storeOne(kept, scale, 4);
    },
  );
}

export function normBackwardCpu({
  centred,
  gain,
  sum,
  moments,
  dNormed,
  dSum,
  dx,
  mask,
  accumulate,
}: NormBackward): void {
  const args = maskArguments(mask, {
    ints: { columns: sum.columns },
    floats: { share: 1 / sum.columns },
    variant: [accumulate, centred],
  });
  eachTask(
    'normBackward',
    byRows(sum, 40),
    { matrices: { gain, sum, moments, dNormed, dSum, dx }, ...args },
    (row, u) => {
      const [sums, dOut, dSums, dInputs, kept] = [u.sum, u.dNormed, u.dSum, u.dx, u.moments].map(
        (matrix) => rowOf(matrix, row),
      );
      const mean = variable(loadOne(kept));
      const scale = variable(loadOne(kept, 4));
      const drop = dropperOf(mask, u, row);
      const unitOf = (c: Columns) => multiply(subtract(c.read(sums), mean), scale);
      const slopeOf = (c: Columns) => multiply(c.read(dOut), c.read(u.gain.start));
      const along = centred ? rowMean(u, slopeOf) : zeros();
      const across = rowMean(u, (c) => multiply(slopeOf(c), unitOf(c)));
      eachColumn(u.columns, (c) => {
        const unit = variable(unitOf(c));
        const own = multiply(subtract(slopeOf(c), along, multiply(unit, across)), scale);
        const total = variable(accumulate ? add(own, c.read(dSums)) : own);
        c.write(dSums, total);
        c.write(dInputs, drop(c, total));
        c.write(dOut, multiply(c.read(dOut), unit));
      });
    },
  );
}
