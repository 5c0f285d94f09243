// A learned bias on attention's scores, by head and by how far a key lies from its query, as in T5.
import { allocate, reshape, type Matrix } from '../../matrix';
import type { Parameter } from '../../parameter';
import { addColumnSums, fill, rowNumbers, scatterAdd } from '../rows';

const asColumn = (matrix: Matrix) => reshape(matrix, matrix.rows * matrix.columns, 1);

export class RelativeBias {
  /** `[heads, 2 * reach + 1]`. */
  readonly values: Matrix;
  /** The element of the table that each of the values is. */
  private readonly elements: Int32Array;

  /** `table` is `[buckets, heads]`. No key may lie farther than `reach` from its query. */
  constructor(
    readonly table: Parameter,
    reach: number,
    bucketOf: (offset: number) => number,
  ) {
    const heads = table.columns;
    const buckets = Array.from({ length: 2 * reach + 1 }, (_, column) => bucketOf(column - reach));
    this.elements = rowNumbers(heads * buckets.length).map(
      (at) => buckets[at % buckets.length] * heads + Math.floor(at / buckets.length),
    );
    this.values = allocate(heads, buckets.length);
    fill(this.values, 0);
    const to = rowNumbers(this.elements.length);
    scatterAdd(asColumn(table.value), asColumn(this.values), { from: this.elements, to });
  }

  /** Zeros for attention to write each query's terms into, if the table trains. */
  gradientTerms(queries: number): Matrix | undefined {
    if (!this.table.trainable) return undefined;
    const terms = allocate(queries, this.elements.length);
    fill(terms, 0);
    return terms;
  }

  addGradient(terms: Matrix): void {
    const dValues = allocate(1, terms.columns);
    fill(dValues, 0);
    addColumnSums(terms, dValues);
    const from = rowNumbers(terms.columns);
    scatterAdd(asColumn(dValues), asColumn(this.table.gradient), { from, to: this.elements });
  }
}
