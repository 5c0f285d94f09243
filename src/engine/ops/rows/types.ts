/** Row `from[i]` of a source, times `weights[i]` if given, goes to row `to[i]` of a target. */
export interface RowMap {
  from: Int32Array;
  to: Int32Array;
  weights?: Float32Array;
}
