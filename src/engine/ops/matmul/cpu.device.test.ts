// The CPU's products against their definitions, with and without each feature that its kernels may use.
// It opens WASM whatever the project's backend, so that it runs in Chromium as well as in Node.
import { beforeAll, describe, expect, test } from 'vitest';
import { matmul } from '.';
import { download, scoped, sliceColumns, sliceRows, upload } from '../../matrix';
import { openDevice } from '../../openDevice';
import { Parameters } from '../../parameters';
import { expectClose, normals } from '../../testing/compare';
import { rounded, shortScale } from '../../testing/quantized';
import { features, indices } from '../../wasm/simd';

beforeAll(() => openDevice('wasm'));

const FEATURES = [
  { relaxedSimd: true, fusedDot: true },
  { relaxedSimd: true, fusedDot: false },
  { relaxedSimd: false, fusedDot: false },
];

const rowsOf = (values, columns) =>
  indices(values.length / columns).map((row) => values.slice(row * columns, (row + 1) * columns));
const transposed = (rows) =>
  indices(rows[0].length).map((column) => Float32Array.from(rows, (row) => row[column]));
const flat = (rows) => Float32Array.from(rows.flatMap((row) => [...row]));
const dot = (a, b) => a.reduce((sum, value, k) => sum + value * b[k], 0);

/** Rows that lie in a wider matrix, among NaNs that no product may read or overwrite. */
function amongNaNs(rows) {
  const whole = upload(flat(rows.map((row) => [NaN, ...row, NaN, NaN])), rows[0].length + 3);
  return { whole, view: sliceColumns(whole, 1, rows[0].length) };
}

/** Runs a product whose result starts as `old`, and resolves to the result's rows. */
async function run(old, { a, bias, ...rest }) {
  const values = await scoped(() => {
    const { whole, view } = amongNaNs(old);
    const b = Array.isArray(rest.b) ? amongNaNs(rest.b).view : rest.b;
    matmul({
      ...rest,
      a: amongNaNs(a).view,
      b,
      out: view,
      bias: bias && upload(bias, bias.length),
    });
    return download(whole);
  });
  const rows = rowsOf(values, old[0].length + 3);
  expect(rows.every((row) => [row[0], row.at(-2), row.at(-1)].every(Number.isNaN))).toBe(true);
  return rows.map((row) => row.slice(1, -2));
}

const random = (rows, columns, name) => rowsOf(normals(rows * columns, name), columns);

/** `left` and `right` are the rows and the columns whose dot products `operands` should give. */
async function checkProduct(operands, left, right) {
  const old = random(left.length, right.length, 'old');
  const bias = normals(right.length, 'bias');
  const dots = left.map((row) => right.map((column) => dot(row, column)));
  for (const [options, plain] of [
    [{}, (sum) => sum],
    [{ bias, scale: -1.5 }, (sum, _, column) => -1.5 * sum + bias[column]],
    [{ accumulate: true, scale: 3 }, (sum, row, column) => 3 * sum + old[row][column]],
  ]) {
    const expected = dots.map((sums, row) => sums.map((sum, column) => plain(sum, row, column)));
    expectClose(flat(await run(old, { ...operands, ...options })), flat(expected), 1e-5);
  }
}

function roundTiesToEven(value) {
  const up = Math.round(value);
  return up - value === 0.5 && up % 2 !== 0 ? up - 1 : up;
}

/** Each 32 values become whole multiples of a scale, of which their span is `steps`. */
const inLevels =
  (spanOf, steps) =>
  (values, scaleOf = (scale) => scale) =>
    values.map((value, at) => {
      const span = spanOf(values.subarray(at - (at % 32), at - (at % 32) + 32));
      if (span === 0) return 0;
      const level = roundTiesToEven(Math.fround(value * Math.fround(steps / span)));
      return level * scaleOf(Math.fround(span / steps));
    });
const inEightBits = inLevels((block) => Math.max(...block.map(Math.abs)), 127);
const inSevenBits = inLevels(
  (block) => Math.fround(Math.max(0, ...block) - Math.min(0, ...block)),
  126,
);

/** Some channels are far larger than the rest, as in decoders, and the first block is zero. */
const activations = (rows, columns) =>
  random(rows, columns, 'a').map((values, row) =>
    values.map((value, k) => (row === 1 && k < 32 ? 0 : value * (k % 61 === 7 ? 40 : 1))),
  );

function frozen(format, rows, columns, values = normals(rows * columns, 'weights')) {
  const parameters = new Parameters();
  const spec = { shapes: { w: [rows, columns] }, initializer: { constant: 0 } };
  const weight = parameters.defineFrozen(spec, format);
  parameters.write('w', values);
  return { b: weight.value, weights: rowsOf(rounded(values, format), columns) };
}

describe.each(FEATURES)('with %j', (chosen) => {
  beforeAll(() => {
    Object.assign(features, chosen);
  });

  describe.each([
    [1, 1, 1],
    [11, 3, 17],
    [50, 263, 7],
    [9, 21, 261],
    [4, 16, 32],
  ])('floats: %i rows, a sum of %i, and %i columns', (rows, depth, columns) => {
    const left = random(rows, depth, 'a');
    const right = random(columns, depth, 'b');
    test.each([
      [false, false],
      [false, true],
      [true, false],
      [true, true],
    ])('both tiles give the product (transposes: %s, %s)', async (transposeA, transposeB) => {
      const a = transposeA ? transposed(left) : left;
      const operands = { a, b: transposeB ? right : transposed(right), transposeA, transposeB };
      const results = [];
      for (const wideTiles of [true, false]) {
        features.wideTiles = wideTiles;
        await checkProduct(operands, left, right);
        results.push(await run(random(rows, columns, 'old'), operands));
      }
      expect(results[0]).toEqual(results[1]);
    });
  });

  describe.each([
    ['bf16', undefined],
    ['q8', inSevenBits],
    ['q4', inEightBits],
  ])('%s weights', (format, round) => {
    const SIZES = [
      [1, 1, 32],
      [2, 43, 64],
      [3, 32, 96],
      [9, 77, 160],
      [2051, 5, 32],
      [6, 5131, 32],
    ];

    test.each(SIZES)('forward: %i tokens by %i rows of %i', (tokens, rows, columns) => {
      const { b, weights } = frozen(format, rows, columns);
      const a = activations(tokens, columns);
      const left = round ? a.map((row) => round(row)) : a;
      return checkProduct({ a, b, transposeB: true }, left, weights);
    });

    test.each(SIZES)('backward: %i tokens by %i rows of %i', (tokens, rows, columns) => {
      const { b, weights } = frozen(format, rows, columns);
      const a = activations(tokens, rows);
      const right = transposed(weights);
      if (!round) return checkProduct({ a, b }, a, right);
      return checkProduct(
        { a, b },
        a.map((row) => inSevenBits(row)),
        right.map((column) => inEightBits(column, shortScale)),
      );
    });

    test('the highest levels on both sides overflow nothing', () => {
      const values = Float32Array.from({ length: 64 }, (_, at) => (at < 32 ? 1 : -1));
      const { b, weights } = frozen(format, 2, 32, values);
      const a = rowsOf(values, 32);
      return checkProduct({ a, b, transposeB: true }, a, weights);
    });

    test('activations that end halfway between two levels stay in range', () => {
      const { b, weights } = frozen(format, 8, 32);
      const a = [
        new Float32Array(32).fill(-61.5).fill(64.5, 16),
        new Float32Array(32).fill(-62.5).fill(63.5, 16),
      ];
      return checkProduct(
        { a, b, transposeB: true },
        round ? a.map((row) => round(row)) : a,
        weights,
      );
    });

    test.each([true, false])("a row's result is its own (forward: %s)", async (transposeB) => {
      const { b } = frozen(format, 64, 64);
      const a = activations(12, 64);
      const productOf = (rows) => run(rows, { a: rows, b, transposeB });
      const together = await productOf(a);
      for (const first of indices(12))
        expect(await productOf(a.slice(first))).toEqual(together.slice(first));
    });

    test.each([NaN, Infinity, -Infinity])(
      'an activation of %d spoils its row, and no other',
      async (bad) => {
        const a = activations(2, 64);
        a[0][37] = bad;
        const result = await run(a, { a, b: frozen(format, 64, 64).b, transposeB: true });
        expect(result.map((row) => row.filter(Number.isFinite).length)).toEqual([0, 64]);
      },
    );
  });
});

test('a slice of quantised weights must start at a whole block of rows', async () => {
  const { b, weights } = frozen('bf16', 70, 32);
  const a = activations(3, 32);
  const from = (start) => ({ a, b: sliceRows(b, { start, length: 70 - start }), transposeB: true });
  await checkProduct(from(32), a, weights.slice(32));
  await expect(run(random(3, 67, 'old'), from(3))).rejects.toThrow(/multiple of 32 rows/);
});
