// Checks the ops that read quantised weights against the formats' plain definitions.
import { device } from '../device';
import { download, scoped, upload } from '../matrix';
import { crossEntropy } from '../ops/crossEntropy';
import { embed } from '../ops/embedding';
import { linear } from '../ops/linear';
import { Parameters } from '../parameters';
import { Pass } from '../pass';
import { BLOCK_SIZE, BLOCK_WORDS, quantize } from '../quantization';
import { Tape } from '../tape';
import { randomIds } from './cases';
import { expectClose, normals, read } from './compare';

const fromBf16 = (bits) => new Float32Array(Uint32Array.of(bits << 16).buffer)[0];

/** To 11 significant bits, with halves going up. */
export function shortScale(scale) {
  const unit = 2 ** (Math.floor(Math.log2(scale)) - 10);
  return scale === 0 ? 0 : Math.round(scale / unit) * unit;
}

const WEIGHT_AT = {
  bf16: (block, i) => fromBf16(block.getUint16(2 * i, true)),
  q8: (block, i, scaleOf) => scaleOf(block.getFloat32(0, true)) * block.getInt8(4 + i),
  q4: (block, i) =>
    fromBf16(block.getUint16(0, true)) * ((block.getUint8(4 + (i >> 1)) >> (4 * (i & 1))) & 15) +
    fromBf16(block.getUint16(2, true)),
};

/** What the values become in a format, on the open device. */
export function rounded(values, format) {
  const { buffer } = quantize(values, format);
  const scaleOf = device().info.backend === 'wasm' ? shortScale : (scale) => scale;
  return values.map((_, at) =>
    WEIGHT_AT[format](
      new DataView(buffer, Math.floor(at / BLOCK_SIZE) * BLOCK_WORDS[format] * 4),
      at % BLOCK_SIZE,
      scaleOf,
    ),
  );
}

/** A lookup, a product and a loss, with their gradients, must be those of the rounded weights in f32. */
export async function checkQuantized(format, tokens, rows, columns) {
  const values = normals(rows * columns, 'weights');
  const ids = randomIds(tokens, rows);
  const results = [];
  for (const quantization of [format, undefined]) {
    const parameters = new Parameters();
    const weight = parameters.defineFrozen(
      { shapes: { w: [rows, columns] }, initializer: { constant: 0 } },
      quantization,
    );
    const written = quantization ? values : rounded(values, format);
    parameters.write('w', written.subarray(0, columns));
    parameters.write('w', written.subarray(columns), columns);
    const reads = [];
    scoped(() => {
      const tape = new Tape();
      const pass = new Pass({ tape });
      const x = upload(
        normals(tokens * columns, 'x').map((value) => value / 8),
        columns,
      );
      tape.record(x, [], (dOut) => reads.push(read(dOut)));
      reads.push(download(embed(pass, ids, weight)), download(linear(pass, x, { weight })));
      reads.push(
        download(crossEntropy(pass, x, { weight }, ids, { blockElements: 1000 * tokens })),
      );
      tape.backward();
    });
    results.push(await Promise.all(reads));
    parameters.free();
  }
  // WASM's integer products also round their activations, which ops/matmul's tests define exactly.
  const integers = device().info.backend === 'wasm' && format !== 'bf16';
  ['lookup', 'product', 'loss', 'gradient'].forEach((name, index) => {
    const tolerance = integers && name !== 'lookup' ? 0.05 : 1e-5;
    expectClose(results[0][index], results[1][index], tolerance, name);
  });
}
