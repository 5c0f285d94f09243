// The matrix product under every linear layer, with its fused epilogues.
import { perBackend } from '../../device';
import type { Matrix } from '../../matrix';
import { matmulCpu } from './cpu';
import { matmulGpu } from './gpu';

export interface Product {
  a: Matrix;
  b: Matrix;
  out: Matrix;
  transposeA?: boolean;
  transposeB?: boolean;
  /** Add to `out` in place of overwriting it. */
  accumulate?: boolean;
  /** `[1, columns]`, added to every row. */
  bias?: Matrix;
  /** If given, receives the GELU of `out`. */
  activated?: Matrix;
}

export const matmul = perBackend<[Product]>({ webgpu: matmulGpu, wasm: matmulCpu });
