// What the GPU's attention kernels share: their arguments, and reading and writing a head's vectors.
import { sliceColumns, type Matrix } from '../../matrix';
import { fitsVec4 } from '../../webgpu/bindings';
import type { Arguments } from '../../webgpu/kernel';
import { unroll, when } from '../../webgpu/shapes';
import { reachOf, type Operands } from './types';

/** Keys and then values lie side by side. They are bound as one, as WebGPU promises only eight buffers. */
export const keysAndValues = (k: Matrix): Matrix => sliceColumns(k, 0, 2 * k.columns);

const VECTORS = ['q', 'kv', 'out', 'dOut', 'dq', 'dkv'];

/**
 * For each bound matrix of heads, the shader defines `get_name(row, head, four)`, and for an output
 * `put_name(row, head, four, value)`. A value's head is `u.kvHeads` after its key's. Dimensions past
 * the head's end are zero.
 */
export function headsKernel(
  { q, k, shape, bias }: Operands,
  { read = {}, write }: Pick<Arguments, 'read' | 'write'>,
) {
  const { heads, kvHeads, headDim, scale } = shape;
  const wide = headDim % 4 === 0 && fitsVec4(q, k);
  const column = (n: number) => `head * ${headDim}u + 4u * four + ${n}u`;
  const inside = (n: number) => `4u * four + ${n}u < ${headDim}u`;
  const getter = (name: string) => /* wgsl */ `
    fn get_${name}(row: u32, head: u32, four: u32) -> vec4f {
      return ${wide ? `select(vec4f(), ${name}(row, head * FOURS + four), four < FOURS)` : `vec4f(${unroll(4, (n) => `select(0.0, ${name}(row, ${column(n)}), ${inside(n)})`, ', ')})`};
    }`;
  const putter = (name: string) => /* wgsl */ `
    fn put_${name}(row: u32, head: u32, four: u32, value: vec4f) {
      ${wide ? `if (four < FOURS) { set_${name}(row, head * FOURS + four, value); }` : unroll(4, (n) => `if (${inside(n)}) { set_${name}(row, ${column(n)}, value[${n}]); }`)}
    }`;
  return {
    args: {
      read,
      write,
      wide: wide ? VECTORS : [],
      ints: { heads, kvHeads, group: heads / kvHeads, reach: reachOf(bias) },
      floats: { scale },
      variant: [headDim],
    },
    source: () => /* wgsl */ `
      const FOURS = ${Math.ceil(headDim / 4)}u;
      ${VECTORS.map((name) => when(!!read[name], getter(name)) + when(!!write[name], putter(name))).join('')}
      // The key's position less the query's, which may wrap round, finds the bias.
      fn scoreOf(product: f32, head: u32, offset: u32) -> f32 {
        return product * u.scale ${when(!!read.bias, '+ bias(head, u.reach + offset)')};
      }`,
  };
}
