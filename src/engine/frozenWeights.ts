// The device's copy of weights that never train. Models that differ only in their adapters share one.
import { allocateLasting, release, type Matrix } from './matrix';
import { wordsPerRow, type Quantization } from './quantization';
import { paddedRows } from './wasm/panels';

/** It has room for the rows of zeros that end the CPU's layout. */
function allocateQuantized(rows: number, columns: number, quantization: Quantization): Matrix {
  const words = allocateLasting(paddedRows(rows), wordsPerRow(columns, quantization), 'int32');
  return { ...words, rows, quantization };
}

export class FrozenWeights {
  /** The names whose values have been written in full. */
  readonly loaded = new Set<string>();
  private readonly matrices = new Map<string, Matrix>();

  /** Allocated on first use, in f32 if there is no `quantization`. */
  matrix(name: string, rows: number, columns: number, quantization?: Quantization): Matrix {
    let matrix = this.matrices.get(name);
    if (!matrix) {
      matrix = quantization
        ? allocateQuantized(rows, columns, quantization)
        : allocateLasting(rows, columns);
      this.matrices.set(name, matrix);
    }
    return matrix;
  }

  free(): void {
    for (const matrix of this.matrices.values()) release(matrix);
    this.matrices.clear();
    this.loaded.clear();
  }
}
