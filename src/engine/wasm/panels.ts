// How quantised weights lie in the WASM heap. Eight rows make a panel and take turns word by word, so
// a vector holds the same word of four rows, and a product reads a panel from end to end.
//
// A q8 block's header also changes. Its scale is rounded to 11 significant bits, as an f16 has, and
// the 13 bits that this frees hold minus the sum of the block's bytes.
import type { Matrix } from '../matrix';
import { BLOCK_SIZE, BLOCK_WORDS } from '../quantization';
import { ints } from './device';

export const PANEL_ROWS = 8;
/** From one word of a row to its next. */
export const WORD_STEP = 4 * PANEL_ROWS;
export const SUM_BITS = 13;
export const SUM_MASK = 2 ** SUM_BITS - 1;

/** Rows of zeros fill a last block, so that the transpose is made of whole blocks too. */
export const paddedRows = (rows: number): number => BLOCK_SIZE * Math.ceil(rows / BLOCK_SIZE);

function putSumsInHeaders(words: Int32Array): void {
  for (let header = 0; header < words.length; header += BLOCK_WORDS.q8) {
    let sum = 0;
    for (let at = header + 1; at < header + BLOCK_WORDS.q8; at++) {
      const word = words[at];
      sum += ((word << 24) >> 24) + ((word << 16) >> 24) + ((word << 8) >> 24) + (word >> 24);
    }
    words[header] = ((words[header] + 2 ** (SUM_BITS - 1)) & ~SUM_MASK) | (-sum & SUM_MASK);
  }
}

/** Writes whole rows, from `start` on. It overwrites `words`, which are as `quantize` gives them. */
export function writePanels(weights: Matrix, start: number, words: Int32Array): void {
  const { rows, columns } = weights;
  const panels = ints({ ...weights, rows: paddedRows(rows) });
  const writeRow = (row: number, source: Int32Array, from: number) => {
    const lane = row % PANEL_ROWS;
    const to = (row - lane) * columns + lane;
    for (let word = 0; word < columns; word++) panels[to + word * PANEL_ROWS] = source[from + word];
  };
  if (weights.quantization === 'q8') putSumsInHeaders(words);
  const end = start + words.length / columns;
  for (let row = start; row < end; row++) writeRow(row, words, (row - start) * columns);
  if (end < rows) return;
  const zeros = new Int32Array(columns);
  for (let row = rows; row < paddedRows(rows); row++) writeRow(row, zeros, 0);
}
