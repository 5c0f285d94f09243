// Opens TensorFlow.js's WASM backend as the engine's device, and shows its heap to our loops.
import * as tf from '@tensorflow/tfjs';
import { BackendWasm, setThreadsCount, setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import { OutOfMemoryError, type Device } from '../device';
import type { Matrix } from '../matrix';
import { Threads } from './threads';

function wasmBackend(): BackendWasm {
  const backend = tf.backend();
  if (!(backend instanceof BackendWasm))
    throw new Error('A CPU kernel was called on another backend.');
  return backend;
}

/** The backend's private fields: its threaded build has the first, and the others the second. */
function memory(): WebAssembly.Memory {
  const { wasmMemory, asm } = wasmBackend().wasm as unknown as {
    wasmMemory?: WebAssembly.Memory;
    asm: { memory: WebAssembly.Memory };
  };
  return wasmMemory ?? asm.memory;
}

let threads: Threads | undefined;

export function cpuThreads(): Threads {
  return (threads ??= new Threads(memory()));
}

/** The byte address of a matrix's first element. */
export function addressOf({ tensor, offset }: Matrix): number {
  return wasmBackend().getMemoryOffset(tensor.dataId) + offset * 4;
}

/**
 * A matrix's elements in place. The heap moves when it grows, so a view is good only until the
 * next allocation.
 */
export function floats(matrix: Matrix): Float32Array {
  const length = (matrix.rows - 1) * matrix.stride + matrix.columns;
  return new Float32Array(memory().buffer, addressOf(matrix), length);
}

export function ints(matrix: Matrix): Int32Array {
  const { buffer, byteOffset, length } = floats(matrix);
  return new Int32Array(buffer, byteOffset, length);
}

/** Beyond this, the JavaScript between kernels sets the pace. */
const MAX_THREADS = 8;

async function start(): Promise<void> {
  // In Node the backend finds its own binaries and has one thread.
  if (tf.env().getBool('IS_NODE')) return;
  setWasmPaths((await import('./binaries')).binaries);
  // The backend holds the tensors; the kernels and their threads are ours.
  setThreadsCount(1);
}

let started: Promise<void> | undefined;

export async function openWasm(): Promise<Device> {
  await (started ??= start());
  if (!(await tf.setBackend('wasm'))) throw new Error('The WASM backend did not start.');
  if (cpuThreads().shared)
    await cpuThreads().growTo(Math.min(navigator.hardwareConcurrency, MAX_THREADS));
  const { count } = cpuThreads();
  return {
    info: {
      backend: 'wasm',
      adapter: `CPU, ${count} ${count === 1 ? 'thread' : 'threads'}`,
      software: false,
      halfPrecision: false,
    },
    capacity: 2 ** 32,
    allocate(shape, dtype) {
      const tensor = tf.engine().makeTensorFromTensorInfo(wasmBackend().makeOutput(shape, dtype));
      if (wasmBackend().getMemoryOffset(tensor.dataId) === 0) {
        throw new OutOfMemoryError('WASM ran out of its 4 GiB of memory.');
      }
      return tensor;
    },
    write(matrix, values) {
      (values instanceof Int32Array ? ints(matrix) : floats(matrix)).set(values);
    },
    read: (matrix) => Promise.resolve(floats(matrix).slice()),
    allocatedBytes: () => memory().buffer.byteLength,
    // A WASM heap cannot shrink.
    trim: () => undefined,
  };
}
