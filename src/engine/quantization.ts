// The formats in which frozen weights are held. A row is cut into blocks of 32 weights, and each
// block is packed into 32-bit words. WebGPU holds the rows as they are, and WASM interleaves them
// (see wasm/panels.ts).
//
//   bf16  16 words of two weights each
//   q8    an f32 scale, then 8 words of four signed bytes: weight = scale * byte
//   q4    a bf16 scale and a bf16 minimum, then 4 words of eight nibbles: scale * nibble + minimum
//
// q8 and q4 are llama.cpp's Q8_0 and Q4_1, with headers of a whole word.

export type Quantization = 'bf16' | 'q8' | 'q4';

export const BLOCK_SIZE = 32;
export const BLOCK_WORDS: Record<Quantization, number> = { bf16: 16, q8: 9, q4: 5 };

export const wordsPerRow = (columns: number, format: Quantization): number =>
  (columns / BLOCK_SIZE) * BLOCK_WORDS[format];

const scalar = new Float32Array(1);
const scalarBits = new Uint32Array(scalar.buffer);

/** Rounds the bits of an f32 to the nearest bf16, with ties to even. */
const roundBits = (bits: number) => (bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16;

function toBf16(value: number): { bits: number; value: number } {
  scalar[0] = value;
  const bits = roundBits(scalarBits[0]);
  scalarBits[0] = bits << 16;
  return { bits, value: scalar[0] };
}

function packBf16(values: Float32Array, words: Int32Array): void {
  const bits = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const halves = new Uint16Array(words.buffer);
  for (let i = 0; i < bits.length; i++) halves[i] = roundBits(bits[i]);
}

function packQ8(values: Float32Array, words: Int32Array): void {
  const scales = new Float32Array(words.buffer);
  const bytes = new Int8Array(words.buffer);
  for (let first = 0, word = 0; first < values.length; first += BLOCK_SIZE) {
    let largest = 0;
    for (let i = 0; i < BLOCK_SIZE; i++) largest = Math.max(largest, Math.abs(values[first + i]));
    scales[word] = largest / 127;
    const inverse = largest > 0 ? 127 / largest : 0;
    for (let i = 0; i < BLOCK_SIZE; i++)
      bytes[4 * word + 4 + i] = Math.floor(values[first + i] * inverse + 0.5);
    word += BLOCK_WORDS.q8;
  }
}

function packQ4(values: Float32Array, words: Int32Array): void {
  for (let first = 0, word = 0; first < values.length; first += BLOCK_SIZE) {
    let least = Infinity;
    let most = -Infinity;
    for (let i = 0; i < BLOCK_SIZE; i++) {
      least = Math.min(least, values[first + i]);
      most = Math.max(most, values[first + i]);
    }
    const minimum = toBf16(least);
    const scale = toBf16(Math.abs(most - minimum.value) / 15);
    words[word] = scale.bits | (minimum.bits << 16);
    const inverse = scale.value > 0 ? 1 / scale.value : 0;
    for (let i = 0; i < BLOCK_SIZE; i++) {
      const level = Math.floor((values[first + i] - minimum.value) * inverse + 0.5);
      words[word + 1 + (i >> 3)] |= Math.max(0, Math.min(15, level)) << (4 * (i & 7));
    }
    word += BLOCK_WORDS.q4;
  }
}

const PACKERS = { bf16: packBf16, q8: packQ8, q4: packQ4 };

/** Packs whole blocks, rounding each weight to the nearest level. */
export function quantize(values: Float32Array, format: Quantization): Int32Array {
  const words = new Int32Array(wordsPerRow(values.length, format));
  PACKERS[format](values, words);
  return words;
}
