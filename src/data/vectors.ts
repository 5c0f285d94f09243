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
