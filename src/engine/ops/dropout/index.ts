// Dropout on its own. Attention and the residual norm have it fused in.
import { perBackend } from '../../device';
import { allocateLike, type Matrix } from '../../matrix';
import type { Pass } from '../../pass';
import { applyMaskCpu } from './cpu';
import { applyMaskGpu } from './gpu';

const applyMask = perBackend({ webgpu: applyMaskGpu, wasm: applyMaskCpu });

export function dropout(pass: Pass, x: Matrix, rate: number): Matrix {
  const mask = pass.dropout(rate);
  if (!mask) return x;
  const masked = (values: Matrix) => {
    const out = allocateLike(values);
    applyMask(values, mask, out);
    return out;
  };
  const out = masked(x);
  const { tape } = pass;
  if (tape?.tracks(x)) {
    tape.record(out, [], (gradient) => {
      tape.add(x, masked(gradient));
    });
  }
  return out;
}
