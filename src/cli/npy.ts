// NumPy's .npy format, version 1.0.

const MAGIC = Buffer.from('\x93NUMPY\x01\x00', 'latin1');
const LENGTH_BYTES = 2;
/** The values begin at a multiple of this. */
const ALIGNMENT = 64;

/** What comes before the values of a row-major matrix of f32. */
export function npyHeader(rows: number, columns: number): Buffer {
  const fields = `{'descr': '<f4', 'fortran_order': False, 'shape': (${rows}, ${columns}), }`;
  const start = MAGIC.length + LENGTH_BYTES;
  const length = Math.ceil((start + fields.length + 1) / ALIGNMENT) * ALIGNMENT - start;
  const text = Buffer.from(`${fields.padEnd(length - 1)}\n`);
  return Buffer.concat([MAGIC, Buffer.from(Uint16Array.of(length).buffer), text]);
}
