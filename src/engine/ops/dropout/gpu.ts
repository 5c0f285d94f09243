import type { Matrix } from '../../matrix';
import { eachElement } from '../../webgpu/shapes';
import { maskArguments, type DropoutMask } from './mask';

/** Defines `keep(maskRow(row), column)`, the mask's factor. The kernel must have `maskArguments`. */
export function maskShader(mask: DropoutMask | undefined): string {
  return /* wgsl */ `
    fn hash32(value: u32) -> u32 {
      var x = (value ^ (value >> 16u)) * 0x7feb352du;
      x = (x ^ (x >> 15u)) * 0x846ca68bu;
      return x ^ (x >> 16u);
    }
    fn maskRow(row: u32) -> u32 { return hash32(u.seed ^ hash32(row)); }
    fn keep(rowSeed: u32, column: u32) -> f32 {
      return ${mask ? 'select(0.0, u.keepScale, hash32(rowSeed + column) >= u.threshold)' : '1.0'};
    }`;
}

export function applyMaskGpu(x: Matrix, mask: DropoutMask, out: Matrix): void {
  eachElement(
    'dropout',
    x,
    maskArguments(mask, { read: { x }, write: { out } }),
    () => /* wgsl */ `
    ${maskShader(mask)}
    fn each(row: u32, column: u32) { set_out(row, column, x(row, column) * keep(maskRow(row), column)); }`,
  );
}
