// Trains on a loss that a user writes in TensorFlow.js. The model runs once to give the loss its
// inputs, and again to take their gradients, as in GradCache: https://arxiv.org/abs/2101.06983
import * as tf from '@tensorflow/tfjs';
import { download, scoped, upload } from '../engine/matrix';
import { Pass } from '../engine/pass';
import { Tape } from '../engine/tape';
import type { Encoder, Example, Model } from '../model/model';
import { groupByTokens, type Tokens } from '../model/packing';
import type { Objective } from '../training/objectives/objective';
import type { Objective as UserObjective } from './api';

/** One of an objective's inputs, for each row of a batch. */
export type Column = { sequences: Tokens[] } | { examples: Example[]; model: Model };

const lengthOf = ({ source, target }: Example) => source.length + target.length;

async function forward(encoder: Encoder, column: Column, most: number): Promise<Float32Array> {
  const values: number[] = [];
  if ('sequences' in column) {
    for (const part of groupByTokens(column.sequences, ({ length }) => length, most))
      for (const value of await scoped(() => download(encoder.pool(new Pass(), part))))
        values.push(value);
    return Float32Array.from(values);
  }
  for (const part of groupByTokens(column.examples, lengthOf, most)) {
    const losses = await scoped(() => download(column.model.losses(new Pass(), part)));
    let end = 0;
    for (const { target } of part) {
      end += target.length;
      values.push(-losses.subarray(end - target.length, end).reduce((sum, loss) => sum + loss));
    }
  }
  return Float32Array.from(values);
}

function withTape(record: (pass: Pass, tape: Tape) => void): void {
  scoped(() => {
    const tape = new Tape();
    record(new Pass({ tape }), tape);
    tape.backward();
  });
}

function backward(encoder: Encoder, column: Column, gradient: Float32Array, most: number): void {
  if ('sequences' in column) {
    const { width } = encoder.architecture;
    let end = 0;
    for (const part of groupByTokens(column.sequences, ({ length }) => length, most)) {
      end += part.length * width;
      const own = gradient.subarray(end - part.length * width, end);
      withTape((pass, tape) => tape.add(encoder.pool(pass, part), upload(own, width)));
    }
    return;
  }
  // Cross-entropy takes one scale, so only rows with the same gradient can share a pass.
  for (const [scale, alike] of Map.groupBy(column.examples, (_, row) => -gradient[row]))
    for (const part of scale === 0 ? [] : groupByTokens(alike, lengthOf, most))
      withTape((pass) => column.model.losses(pass, part, scale));
}

function normalized(vectors: tf.Tensor): tf.Tensor {
  return tf.mul(vectors, tf.rsqrt(tf.add(tf.sum(tf.square(vectors), 1, true), 1e-24)));
}

/** On TensorFlow.js's own CPU backend, as the lab's have none of its kernels. */
async function differentiate(
  loss: UserObjective<never, string>['loss'],
  outputs: { name: string; values: Float32Array; shape: number[] }[],
): Promise<{ value: number; gradients: Float32Array[] }> {
  const backend = tf.getBackend();
  await tf.setBackend('cpu');
  try {
    return tf.tidy(() => {
      const { value, grads } = tf.valueAndGrads((...tensors: tf.Tensor[]) => {
        const named = tensors.map((tensor, at): [string, tf.Tensor] => [
          outputs[at].name,
          tensor.rank === 2 ? normalized(tensor) : tensor,
        ]);
        const result = loss(Object.fromEntries(named), tf);
        if (!(result instanceof tf.Tensor) || result.size !== 1)
          throw new Error("An objective's loss must be a tensor of one number. Take its mean.");
        // This gives a gradient of zero to an input that the loss leaves unused.
        return tf.addN([tf.sum(result), ...tensors.map((tensor) => tf.mul(tf.sum(tensor), 0))]);
      })(outputs.map(({ values, shape }) => tf.tensor(values, shape)));
      return {
        value: value.dataSync()[0],
        gradients: grads.map((one) => one.dataSync<'float32'>().slice()),
      };
    });
  } finally {
    await tf.setBackend(backend);
  }
}

/** `columnsOf` gives a batch's inputs by name. */
export function userObjective(
  encoder: Encoder,
  size: number,
  columnsOf: (rows: readonly number[]) => Map<string, Column>,
  loss: UserObjective<never, string>['loss'],
): Omit<Objective, 'validate'> {
  let prepared: { columns: Column[]; value: number; gradients: Float32Array[] };
  return {
    size,
    async prepare(rows, { microBatchTokens }) {
      const columns = columnsOf(rows);
      const outputs = [];
      for (const [name, column] of columns) {
        const shape =
          'sequences' in column ? [rows.length, encoder.architecture.width] : [rows.length];
        outputs.push({ name, shape, values: await forward(encoder, column, microBatchTokens) });
      }
      const { value, gradients } = await differentiate(loss, outputs);
      if (!Number.isFinite(value) || !gradients.every((one) => one.every(Number.isFinite)))
        throw new Error(
          "The objective's loss or its gradient is not finite. That step was not taken.",
        );
      prepared = { columns: [...columns.values()], value, gradients };
    },
    forwardBackward(_, { microBatchTokens }) {
      const { columns, value, gradients } = prepared;
      columns.forEach((column, at) => backward(encoder, column, gradients[at], microBatchTokens));
      return { losses: [Promise.resolve(Float32Array.of(value))], tokens: 0 };
    },
  };
}
