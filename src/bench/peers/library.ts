// What the plain model asks of a peer library: its stock operations, and its way to compile and learn.
export type Named<T> = Record<string, T>;

export interface Library<T> {
  tensor(values: Float32Array | Int32Array, shape: number[]): T;
  read(x: T): Promise<ArrayLike<number>>;
  dispose(x: T): void;
  shape(x: T): number[];

  add(a: T, b: T | number): T;
  multiply(a: T, b: T | number): T;
  reshape(x: T, shape: number[]): T;
  /** Over the last axis, which stays. */
  sum(x: T): T;
  rsqrt(x: T): T;
  relu(x: T): T;
  gelu(x: T): T;
  logSoftmax(x: T): T;
  standardize(x: T, epsilon: number): T;
  /** Of two matrices or two batches of them. */
  matmul(a: T, b: T, transposeB?: boolean): T;
  linear(x: T, weight: T, bias: T): T;
  /** Rows by index, with a gradient. */
  take(table: T, ids: T): T;
  oneHot(ids: T, depth: number): T;
  topK(x: T, count: number): T[];
  /** Takes `[batch, length, heads, size]`. `bias` is added to `[batch, heads, queries, keys]`. */
  attention(q: T, k: T, v: T, bias: T): T;

  /** The arguments stay the caller's. */
  compile(
    run: (weights: Named<T>, inputs: Named<T>) => Named<T>,
  ): (weights: Named<T>, inputs: Named<T>) => Named<T>;
  /** Returns a function that takes one step of Adam on `learning`, and gives the loss before it. */
  trainer(
    learning: Named<T>,
    frozen: Named<T>,
    inputs: Named<T>,
    loss: (weights: Named<T>, inputs: Named<T>) => T,
  ): () => T;
}

export const mapNamed = <A, B>(named: Named<A>, change: (value: A, name: string) => B): Named<B> =>
  Object.fromEntries(Object.entries(named).map(([name, value]) => [name, change(value, name)]));
