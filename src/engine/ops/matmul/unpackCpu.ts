// Fills a strip of the CPU's product straight from quantised weights, so that they never exist as floats.
import type { Quantization } from '../../quantization';
import { variable, type Value } from '../../wasm/assembler';
import { add, loop, multiply, smaller, store, subtract, transpose } from '../../wasm/simd';
import { locate, unpackEight } from '../dequantize/cpu';

/** `[depth, 8]` floats at `strip`, from the weights' row `row` and column `column` on. */
export type StripSource = Record<
  'weights' | 'stride' | 'row' | 'column' | 'depth' | 'strip',
  Value
>;

const STRIP_ROW_BYTES = 32;

/** The sum runs down the weights' rows, as in a backward pass. */
export function unpackStrip(format: Quantization, u: StripSource): void {
  const place = locate(format, u.column);
  const row = variable(add(u.weights, multiply(u.row, u.stride)));
  loop(0, u.depth, 1, (k) => {
    const to = variable(add(u.strip, multiply(k, STRIP_ROW_BYTES)));
    unpackEight(format, row, place).forEach((four, half) => store(to, four, 16 * half));
    row.set(add(row, u.stride));
  });
}

/** The sum runs along them, as in a forward pass. Rows past the first `lanes` repeat the last. */
export function unpackStripTransposed(format: Quantization, u: StripSource, lanes: Value): void {
  loop(0, lanes, 4, (first) => {
    const rows = [0, 1, 2, 3].map((lane) =>
      variable(
        add(
          u.weights,
          multiply(add(u.row, smaller(add(first, lane), subtract(lanes, 1))), u.stride),
        ),
      ),
    );
    loop(0, u.depth, 8, (k) => {
      const place = locate(format, add(u.column, k));
      const unpacked = rows.map((row) => unpackEight(format, row, place));
      const to = variable(add(u.strip, multiply(k, STRIP_ROW_BYTES), multiply(first, 4)));
      for (const half of [0, 1]) {
        transpose(unpacked.map((eight) => eight[half])).forEach((four, step) => {
          store(to, four, (4 * half + step) * STRIP_ROW_BYTES);
        });
      }
    });
  });
}
