import { expect, test } from 'vitest';
import { allocate, scoped, sliceColumns } from './matrix';
import { Tape } from './tape';

test('the gradient of a slice is refused, as it would be taken for that of the whole', () =>
  scoped(() => {
    const tape = new Tape();
    const x = allocate(2, 4);
    tape.record(x, [], () => undefined);
    expect(() => tape.destination(sliceColumns(x, 0, 2))).toThrow(/slice has no gradient/);
  }));
