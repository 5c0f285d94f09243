// Compares fused ops with their plain definitions, written in stock ops on TensorFlow.js's
// JavaScript backend.
import * as tf from '@tensorflow/tfjs';
import { afterAll, beforeAll, describe, expect, inject } from 'vitest';
import { device } from '../device';
import { allocate, allocateFloats, download, scoped, upload } from '../matrix';
import { copyInto } from '../ops/rows';
import { Parameters } from '../parameters';
import { Pass } from '../pass';
import { hash32, Random } from '../random';
import { Tape } from '../tape';
import { gpuDevice } from '../webgpu/device';
import { TUNINGS } from '../webgpu/tuning';

export const SEED = 7;

export function normals(count, ...purpose) {
  const random = new Random(...purpose);
  return Float32Array.from({ length: count }, () => random.normal());
}

/** Passes when the largest difference is within `tolerance` of the largest expected value. */
export function expectClose(actual, expected, tolerance = 1e-4, label = 'values', floor = 1e-3) {
  expect(actual.length, label).toBe(expected.length);
  let error = 0;
  let size = floor;
  for (let i = 0; i < expected.length; i++) {
    error = Math.max(error, Math.abs(actual[i] - expected[i]));
    size = Math.max(size, Math.abs(expected[i]));
  }
  expect(error / size, label).toBeLessThan(tolerance);
}

export async function onPlainBackend(work) {
  await tf.setBackend('cpu');
  try {
    return tf.tidy(work);
  } finally {
    await tf.setBackend(device().info.backend);
  }
}

/** Declares the tests once for WASM, and on WebGPU once as on a GPU and once as on an emulator. */
export function describeKernels(title, declare) {
  const tunings = inject('backend') === 'webgpu' ? ['hardware', 'software'] : ['cpu'];
  describe.each(tunings)(`${title} (%s kernels)`, (name) => {
    if (name !== 'cpu') withGpuSettings({ tuning: TUNINGS[name] });
    declare();
  });
}

export function withGpuSettings(settings) {
  let before;
  beforeAll(() => {
    before = Object.fromEntries(Object.keys(settings).map((key) => [key, gpuDevice()[key]]));
    Object.assign(gpuDevice(), settings);
  });
  afterAll(() => Object.assign(gpuDevice(), before));
}

/** The factors that the first dropout site of a pass applies. */
export function firstMask(rate, rows, columns, rowOf = (row) => row) {
  const mask = new Pass({ seed: SEED }).dropout(rate);
  const values = new Float32Array(rows * columns).map((_, at) => {
    if (!mask) return 1;
    const rowSeed = hash32(mask.seed ^ hash32(rowOf(Math.floor(at / columns))));
    return hash32(rowSeed + (at % columns)) >= mask.threshold ? mask.keepScale : 0;
  });
  return tf.tensor2d(values, [rows, columns]);
}

export function read(matrix) {
  const copy = allocate(matrix.rows, matrix.columns);
  copyInto(matrix, copy);
  return download(copy);
}

/**
 * Checks an op's outputs, and the gradients of all its inputs and weights under a random gradient of
 * the outputs. An op that `isLoss` starts its own backward pass, from the sum of its output.
 */
export async function checkOp({
  inputs = {},
  weights = {},
  fused,
  plain,
  isLoss = false,
  half = false,
  halfInputs = false,
}) {
  const shapes = { ...inputs, ...weights };
  const names = Object.keys(shapes);
  const values = (name) => normals(shapes[name][0] * shapes[name][1], name).map((x) => x / 2);
  const dOut = (size, index) => (isLoss ? new Float32Array(size).fill(1) : normals(size, index));

  const parameters = new Parameters();
  const args = {};
  for (const name in weights)
    args[name] = parameters.define({
      shapes: { [name]: weights[name] },
      initializer: { deviation: 1 },
    });
  for (const name in weights) parameters.write(name, values(name));
  const reads = {};
  scoped(() => {
    const tape = new Tape();
    for (const name in inputs) {
      args[name] = allocateFloats(...inputs[name], halfInputs);
      copyInto(upload(values(name), inputs[name][1]), args[name]);
      tape.record(args[name], [], (gradient) => (reads[name] = read(gradient)));
    }
    [fused(new Pass({ tape, seed: SEED, half }), args)].flat().forEach((output, index) => {
      reads[`output ${index}`] = read(output);
      if (isLoss) return;
      const { out } = tape.destination(output);
      copyInto(upload(dOut(output.rows * output.columns, index), output.columns), out);
    });
    tape.backward();
  });
  for (const name in weights) reads[name] = parameters.read(name, 'gradient');
  parameters.free();

  const expected = await onPlainBackend(() => {
    const result = {};
    const gradients = tf.grads((...tensors) => {
      const outputs = [
        plain(Object.fromEntries(names.map((name, i) => [name, tensors[i]]))),
      ].flat();
      outputs.forEach((output, index) => (result[`output ${index}`] = output.dataSync()));
      return tf.addN(
        outputs.map((output, index) => output.flatten().mul(dOut(output.size, index)).sum()),
      );
    })(names.map((name) => tf.tensor2d(values(name), shapes[name])));
    names.forEach((name, index) => (result[name] = gradients[index].dataSync()));
    return result;
  });
  for (const name in expected)
    expectClose(await reads[name], expected[name], half ? 1e-2 : 1e-4, name);
}
