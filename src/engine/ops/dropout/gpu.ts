import type { Matrix } from '../../matrix';
import type { Arguments } from '../../webgpu/kernel';
import { eachElement } from '../../webgpu/shapes';
import type { DropoutMask } from './mask';

/** Defines `keep(maskRow(row), column)`, the mask's factor. It must agree with mask.ts. */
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

/** Adds what `maskShader` needs to a kernel's arguments. */
export function withMask(mask: DropoutMask | undefined, args: Arguments): Arguments {
  return {
    ...args,
    ints: { ...args.ints, seed: mask?.seed ?? 0, threshold: mask?.threshold ?? 0 },
    floats: { ...args.floats, keepScale: mask?.keepScale ?? 1 },
    variant: [...(args.variant ?? []), mask !== undefined],
  };
}

export function applyMaskGpu(x: Matrix, mask: DropoutMask, out: Matrix): void {
  eachElement(
    'dropout',
    x,
    withMask(mask, { read: { x }, write: { out } }),
    () => /* wgsl */ `
    ${maskShader(mask)}
    fn each(row: u32, column: u32) { set_out(row, column, x(row, column) * keep(maskRow(row), column)); }`,
  );
}
