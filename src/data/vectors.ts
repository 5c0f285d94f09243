// Unit vectors on the host, for comparing embeddings.

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** Cuts a row-major matrix into rows, each scaled in place to length 1. */
export function unitRows(values: Float32Array, width: number): Float32Array[] {
  return Array.from({ length: values.length / width }, (_, index) => {
    const row = values.subarray(index * width, (index + 1) * width);
    const length = Math.sqrt(dot(row, row)) || 1;
    for (let i = 0; i < width; i++) row[i] /= length;
    return row;
  });
}

/** The reverse: one row-major matrix. */
export function stackRows(vectors: readonly Float32Array[]): Float32Array {
  const width = vectors[0].length;
  const values = new Float32Array(vectors.length * width);
  vectors.forEach((vector, row) => values.set(vector, row * width));
  return values;
}
