// Rearrangements that have gradients. Each makes a copy, as the tape follows whole matrices only.
import { allocate, allocateLike, reshape, sliceColumns, type Matrix } from '../../matrix';
import type { Pass } from '../../pass';
import { addInto, copyInto, fill, multiplyInPlace, rowNumbers, scatterAdd } from '../rows';
import type { RowMap } from '../rows/types';

/** A contiguous f32 copy of any view. It has no gradient. */
export function copyOf(view: Matrix): Matrix {
  const out = allocate(view.rows, view.columns);
  copyInto(view, out);
  return out;
}

/** `[count, columns]`, where each row is the weighted sum of the rows of `x` that map to it. */
export function combineRows({ tape }: Pass, x: Matrix, map: RowMap, count: number): Matrix {
  const out = allocate(count, x.columns);
  fill(out, 0);
  scatterAdd(x, out, map);
  if (tape?.tracks(x)) {
    tape.record(out, [], (dOut) => {
      scatterAdd(dOut, tape.accumulator(x), { ...map, from: map.to, to: map.from });
    });
  }
  return out;
}

export function gatherRows(pass: Pass, x: Matrix, rows: Int32Array): Matrix {
  return combineRows(pass, x, { from: rows, to: rowNumbers(rows.length) }, rows.length);
}

/** Cuts `x` into runs of `heads[i]` heads. Each comes as `[tokens * heads[i], headDim]`. */
export function splitHeads({ tape }: Pass, x: Matrix, heads: number[], headDim: number): Matrix[] {
  let end = 0;
  return heads.map((count) => {
    const start = end;
    const columns = count * headDim;
    end += columns;
    const out = allocate(x.rows * count, headDim);
    copyInto(sliceColumns(x, start, columns), reshape(out, x.rows, columns));
    if (tape?.tracks(x)) {
      tape.record(out, [], (dOut) => {
        addInto(reshape(dOut, x.rows, columns), sliceColumns(tape.accumulator(x), start, columns));
      });
    }
    return out;
  });
}

/** Undoes `splitHeads`. */
export function joinHeads({ tape }: Pass, parts: Matrix[], tokens: number): Matrix {
  const byToken = (part: Matrix) => reshape(part, tokens, (part.rows * part.columns) / tokens);
  const widths = parts.map((part) => byToken(part).columns);
  const columnsOf = (whole: Matrix, index: number) =>
    sliceColumns(
      whole,
      widths.slice(0, index).reduce((sum, width) => sum + width, 0),
      widths[index],
    );
  const out = allocate(
    tokens,
    widths.reduce((sum, width) => sum + width),
  );
  parts.forEach((part, index) => copyInto(byToken(part), columnsOf(out, index)));
  if (tape && parts.some((part) => tape.tracks(part))) {
    tape.record(out, [], (dOut) => {
      parts.forEach((part, index) => {
        const dPart = allocateLike(part);
        copyInto(columnsOf(dOut, index), byToken(dPart));
        tape.add(part, dPart);
      });
    });
  }
  return out;
}

export function scaled({ tape }: Pass, x: Matrix, factor: number): Matrix {
  const out = copyOf(x);
  multiplyInPlace(out, factor);
  if (tape?.tracks(x)) {
    tape.record(out, [], (dOut) => {
      multiplyInPlace(dOut, factor);
      tape.add(x, dOut);
    });
  }
  return out;
}
