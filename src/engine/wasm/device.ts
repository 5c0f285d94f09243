// Opens TensorFlow.js's WASM backend as the engine's device, and shows its heap to our loops.
import * as tf from '@tensorflow/tfjs';
import {
  getThreadsCount,
  setThreadsCount,
  setWasmPaths,
  type BackendWasm,
} from '@tensorflow/tfjs-backend-wasm';
import type { Device } from '../device';
import type { Matrix } from '../matrix';

export function wasmBackend(): BackendWasm {
  return tf.backend() as BackendWasm;
}

const heap = () => (wasmBackend().wasm as unknown as { HEAPU8: Uint8Array }).HEAPU8;

/** The byte address of a matrix's first element. */
export function addressOf({ tensor, offset }: Matrix): number {
  return wasmBackend().getMemoryOffset(tensor.dataId) + offset * 4;
}

/**
 * A matrix's elements in place. The heap moves when it grows, so a view is good only until the
 * next allocation or XNNPACK call.
 */
export function floats(matrix: Matrix): Float32Array {
  const length = (matrix.rows - 1) * matrix.stride + matrix.columns;
  return new Float32Array(heap().buffer, addressOf(matrix), length);
}

export function ints(matrix: Matrix): Int32Array {
  const { buffer, byteOffset, length } = floats(matrix);
  return new Int32Array(buffer, byteOffset, length);
}

/** The most threads that the backend's worker pool can serve. */
const MAX_THREADS = 8;

async function start(): Promise<void> {
  // In Node the backend finds its own binaries and has one thread.
  if (tf.env().getBool('IS_NODE')) return;
  setWasmPaths((await import('./binaries')).binaries);
  setThreadsCount(Math.min(navigator.hardwareConcurrency, MAX_THREADS));
}

let started: Promise<void> | undefined;

export async function openWasm(): Promise<Device> {
  await (started ??= start());
  if (!(await tf.setBackend('wasm'))) throw new Error('The WASM backend did not start.');
  const threads = getThreadsCount();
  return {
    info: {
      backend: 'wasm',
      adapter: `CPU, ${threads} ${threads === 1 ? 'thread' : 'threads'}`,
      software: false,
      halfPrecision: false,
    },
    capacity: 2 ** 32,
    allocate(shape, dtype) {
      const tensor = tf.engine().makeTensorFromTensorInfo(wasmBackend().makeOutput(shape, dtype));
      if (wasmBackend().getMemoryOffset(tensor.dataId) === 0) {
        throw new Error('WASM ran out of its 4 GiB of memory.');
      }
      return tensor;
    },
    write(matrix, values) {
      (values instanceof Int32Array ? ints(matrix) : floats(matrix)).set(values);
    },
    read: (matrix) => Promise.resolve(floats(matrix).slice()),
    allocatedBytes: () => heap().length,
    // A WASM heap cannot shrink.
    trim: () => undefined,
  };
}
