// Compiles a WGSL kernel on first use and records its dispatches.
// A kernel supplies `fn run(group: u32, thread: u32)`; bindings and uniforms are declared for it.
import { device } from '../device';
import type { Matrix } from '../matrix';
import { UNIFORM_BYTES } from './backend';
import { bufferRange, declareBinding, declareNarrowing, type Binding } from './bindings';
import { gpuDevice, type WebGpuDevice } from './device';

export const WORKGROUP_SIZE = 64;
/** The most threads that every adapter allows in a workgroup. */
export const LARGE_WORKGROUP = 256;
/** Stands for minus infinity, which WGSL does not promise to handle. */
export const LOWEST = '-1e30';

export interface Arguments {
  /** An undefined matrix is not bound, and `has(name)` is false for it. */
  read?: Record<string, Matrix | undefined>;
  write: Record<string, Matrix | undefined>;
  /** Names of the matrices that the shader sees as `vec4`s. */
  wide?: readonly string[];
  /** Uniforms, which the shader sees as fields of `u`. */
  ints?: Record<string, number>;
  floats?: Record<string, number>;
  /** Settings that are compiled in. Each distinct set of values is a pipeline of its own. */
  variant?: readonly (string | number | boolean)[];
  /** Threads in a workgroup, which the shader sees as `THREADS`. */
  threads?: number;
  flops?: number;
  /** What it reads and writes, if that is not every matrix once. */
  bytes?: number;
  /** The type of their operands, if it uses any. `run` then takes the subgroup's index too. */
  subgroupMatrices?: string;
}

export type ShaderSource = (has: (name: string) => boolean) => string;

interface Program {
  pipeline: GPUComputePipeline;
  layout: GPUBindGroupLayout;
  bindGroups: Map<string, GPUBindGroup>;
}

const SUBGROUP_DIRECTIVES = /* wgsl */ `
  enable subgroups, chromium_experimental_subgroup_matrix;
  diagnostic(off, chromium.subgroup_matrix_uniformity);`;
const MAX_GRID_SIDE = 65535;
const MAX_BIND_GROUPS = 2048;
const programs = new WeakMap<WebGpuDevice, Map<string, Program>>();
const bufferIds = new WeakMap<GPUBuffer, number>();
let buffersSeen = 0;
const words = new Uint32Array(UNIFORM_BYTES / 4);
const floatWords = new Float32Array(words.buffer);

function listBindings({ read = {}, write, wide }: Arguments): Binding[] {
  const bindings: Binding[] = [];
  for (const group of [read, write]) {
    for (const name in group) {
      const matrix = group[name];
      if (matrix)
        bindings.push({ name, matrix, writable: group === write, wide: !!wide?.includes(name) });
    }
  }
  return bindings;
}

const narrows = (bindings: Binding[], { subgroupMatrices }: Arguments) =>
  subgroupMatrices === 'f16' || bindings.some(({ writable, matrix }) => writable && matrix.half);

const bytesOf = (bindings: Binding[]) =>
  bindings.reduce(
    (sum, { matrix }) => sum + matrix.rows * matrix.columns * (matrix.half ? 2 : 4),
    0,
  );

function compile(
  label: string,
  bindings: Binding[],
  args: Arguments,
  source: ShaderSource,
): Program {
  const gpu = gpuDevice().backend.device;
  const fields = [
    'groups: u32',
    ...bindings.map(({ name }) => `${name}_offset: u32, ${name}_stride: u32`),
    ...Object.keys(args.ints ?? {}).map((name) => `${name}: u32`),
    ...Object.keys(args.floats ?? {}).map((name) => `${name}: f32`),
  ];
  const writable = bindings.map((binding) => binding.writable);
  if (narrows(bindings, args)) writable.push(true);
  const code = /* wgsl */ `
    ${gpu.features.has('shader-f16') ? 'enable f16;' : ''}
    ${args.subgroupMatrices ? SUBGROUP_DIRECTIVES : ''}
    struct Uniforms { ${fields.join(', ')} }
    const THREADS = ${args.threads ?? WORKGROUP_SIZE}u;
    @group(0) @binding(${writable.length}) var<uniform> u: Uniforms;
    ${narrows(bindings, args) ? declareNarrowing(bindings.length) : ''}
    ${bindings.map(declareBinding).join('')}
    ${source((name) => bindings.some((binding) => binding.name === name))}
    @compute @workgroup_size(THREADS)
    fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32${args.subgroupMatrices ? ', @builtin(subgroup_id) subgroup: u32' : ''}) {
      let group = id.y * ${MAX_GRID_SIDE}u + id.x;
      if (group < u.groups) { run(group, thread${args.subgroupMatrices ? ', subgroup' : ''}); }
    }`;
  const kinds: GPUBufferBindingLayout[] = [
    ...writable.map((written) => ({ type: written ? 'storage' : 'read-only-storage' }) as const),
    { type: 'uniform', hasDynamicOffset: true },
  ];
  const layout = gpu.createBindGroupLayout({
    entries: kinds.map((buffer, binding) => ({
      binding,
      buffer,
      visibility: GPUShaderStage.COMPUTE,
    })),
  });
  const pipeline = gpu.createComputePipeline({
    label,
    layout: gpu.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: gpu.createShaderModule({ label, code }) },
  });
  return { pipeline, layout, bindGroups: new Map() };
}

function bindGroupFor(program: Program, ranges: Required<GPUBufferBinding>[]): GPUBindGroup {
  let key = '';
  for (const { buffer, offset, size } of ranges) {
    if (!bufferIds.has(buffer)) bufferIds.set(buffer, buffersSeen++);
    key += `${bufferIds.get(buffer)}:${offset}:${size} `;
  }
  let bindGroup = program.bindGroups.get(key);
  if (!bindGroup) {
    const { device: gpu, uniformBuffer } = gpuDevice().backend;
    const resources = [...ranges, { buffer: uniformBuffer, size: UNIFORM_BYTES }];
    bindGroup = gpu.createBindGroup({
      layout: program.layout,
      entries: resources.map((resource, binding) => ({ binding, resource })),
    });
    if (program.bindGroups.size === MAX_BIND_GROUPS) program.bindGroups.clear();
    program.bindGroups.set(key, bindGroup);
  }
  return bindGroup;
}

/** Runs `groups` workgroups of a kernel. `name` and `variant` must determine the source. */
export function dispatch(
  name: string,
  groups: number,
  args: Arguments,
  source: ShaderSource,
): void {
  const gpu = gpuDevice();
  const bindings = listBindings(args);
  const { threads = WORKGROUP_SIZE, flops = 0 } = args;
  const timestampWrites = gpu.profiler?.add({
    kernel: name,
    threads: groups * threads,
    bytes: args.bytes ?? bytesOf(bindings),
    flops,
  });
  if (device().dryRun) return;

  let key = `${name}/${threads}(${args.variant?.join() ?? ''})`;
  for (const binding of bindings) {
    key += ` ${binding.name}${binding.wide ? 'x4' : ''}${binding.matrix.half ? 'h' : ''}`;
  }
  const compiled = programs.get(gpu) ?? new Map<string, Program>();
  let program = compiled.get(key);
  if (!program) {
    program = compile(key, bindings, args, source);
    programs.set(gpu, compiled.set(key, program));
  }

  let word = 0;
  words[word++] = groups;

  const ranges = bindings.map((binding) => {
    const { matrix, wide } = binding;
    const { range, first } = bufferRange(binding);
    words[word++] = (matrix.offset - first) / (wide ? 4 : 1);
    words[word++] = matrix.stride / (wide ? 4 : 1);
    return range;
  });
  if (narrows(bindings, args))
    ranges.push({ buffer: gpu.backend.bufferOf(gpu.overflow.tensor), offset: 0, size: 4 });
  for (const field in args.ints) words[word++] = args.ints[field];
  for (const field in args.floats) floatWords[word++] = args.floats[field];

  gpu.backend.record({
    pipeline: program.pipeline,
    bindGroup: bindGroupFor(program, ranges),
    buffers: ranges.map(({ buffer }) => buffer),
    uniforms: words,
    grid: [Math.min(groups, MAX_GRID_SIDE), Math.ceil(groups / MAX_GRID_SIDE)],
    flops,
    timestampWrites,
  });
}
