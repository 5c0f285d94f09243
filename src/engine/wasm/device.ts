// Opens the CPU as the engine's device: tensors lie in a WebAssembly heap, which our kernels share.
import * as tf from '@tensorflow/tfjs';
import { platform } from '../../platform/platform';
import { CountedBackend } from '../countedBackend';
import type { Device } from '../device';
import type { Matrix } from '../matrix';
import { Heap, HEAP_BYTES, type Block } from './heap';
import { Threads } from './threads';

interface Cpu {
  memory: WebAssembly.Memory;
  backend: CountedBackend<Block>;
  threads: Threads;
}

let opened: Cpu | undefined;

/** It is made once, and kept while another backend is in use. */
function cpu(): Cpu {
  if (opened) return opened;
  const heap = new Heap(platform().cores > 1);
  const backend = new CountedBackend(heap);
  tf.registerBackend('wasm', () => backend);
  opened = { memory: heap.memory, backend, threads: new Threads(heap.memory) };
  return opened;
}

export const cpuThreads = (): Threads => cpu().threads;

/** The byte address of a matrix's first element. */
export function addressOf({ tensor, offset }: Matrix): number {
  return cpu().backend.blockOf(tensor).start + offset * 4;
}

/**
 * A matrix's elements in place. The heap moves when it grows, so a view is good only until the
 * next allocation.
 */
export function floats(matrix: Matrix): Float32Array {
  const length = (matrix.rows - 1) * matrix.stride + matrix.columns;
  return new Float32Array(cpu().memory.buffer, addressOf(matrix), length);
}

export function ints(matrix: Matrix): Int32Array {
  const { buffer, byteOffset, length } = floats(matrix);
  return new Int32Array(buffer, byteOffset, length);
}

/** Beyond this, the JavaScript between kernels sets the pace. */
const MAX_THREADS = 8;

export async function openWasm(): Promise<Device> {
  const { memory, backend, threads } = cpu();
  await tf.setBackend('wasm');
  await threads.growTo(Math.min(platform().cores, MAX_THREADS));
  const { count } = threads;
  return {
    info: {
      backend: 'wasm',
      adapter: `CPU, ${count} ${count === 1 ? 'thread' : 'threads'}`,
      software: false,
      halfPrecision: false,
    },
    capacity: HEAP_BYTES,
    allocate: (shape, dtype) => backend.allocate(shape, dtype),
    write(matrix, values) {
      (values instanceof Int32Array ? ints(matrix) : floats(matrix)).set(values);
    },
    read: (matrix) => Promise.resolve(floats(matrix).slice()),
    allocatedBytes: () => memory.buffer.byteLength,
    // A WASM heap cannot shrink.
    trim: () => undefined,
  };
}
