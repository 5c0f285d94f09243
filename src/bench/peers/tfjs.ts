// Stock TensorFlow.js: its own backends, operations and optimiser.
import * as tf from '@tensorflow/tfjs';
import { setThreadsCount, setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import '@tensorflow/tfjs-backend-webgpu';
import { binaries } from './tfjsBinaries';
import { LEARNING_RATE, type Case, type Prepared } from '../cases';
import { cpuThreads } from '../machine';
import { mapNamed, type Library } from './library';
import { prepareOn } from './tasks';
import { oneHot, onWasm } from './tfjsOnWasm';

const stock: Library<tf.Tensor> = {
  tensor: (values, shape) => tf.tensor(values, shape),
  read: (x) => x.data(),
  dispose: tf.dispose,
  shape: (x) => x.shape,
  add: tf.add,
  multiply: tf.mul,
  reshape: tf.reshape,
  sum: (x) => x.sum(-1, true),
  rsqrt: tf.rsqrt,
  relu: tf.relu,
  gelu: (x) => x.mul(Math.SQRT1_2).erf().add(1).mul(x).mul(0.5),
  logSoftmax: (x) => x.logSoftmax(),
  standardize(x, epsilon) {
    const centred = x.sub(x.mean(-1, true));
    return centred.mul(centred.square().mean(-1, true).add(epsilon).rsqrt());
  },
  matmul: (a, b, transposeB) => a.matMul(b, false, transposeB),
  linear: (a, b, bias) => tf.fused.matMul({ a, b, bias }),
  take: (table, ids) => table.gather(ids),
  oneHot,
  topK: (x, count) => Object.values(tf.topk(x, count)),
  attention(q, k, v, bias) {
    const byHead = (x: tf.Tensor) => x.transpose([0, 2, 1, 3]);
    const scores = this.matmul(byHead(q.mul((q.shape[3] ?? 1) ** -0.5)), k.transpose([0, 2, 3, 1]));
    return byHead(this.matmul(scores.add(bias).softmax(), byHead(v)));
  },
  compile: (run) => (weights, inputs) => tf.tidy(() => run(weights, inputs)),
  trainer(learning, frozen, inputs, loss) {
    const variables = mapNamed(learning, (value) => tf.variable(value));
    tf.dispose(learning);
    const adam = tf.train.adam(LEARNING_RATE, 0.9, 0.999, 1e-8);
    return () =>
      adam.minimize(
        () => loss({ ...frozen, ...variables }, inputs).asScalar(),
        true,
        Object.values(variables),
      ) as tf.Tensor;
  },
};

export async function prepare(bench: Case): Promise<Prepared> {
  setWasmPaths(binaries);
  setThreadsCount(cpuThreads());
  if (!(await tf.setBackend(bench.backend)))
    throw new Error(`its ${bench.backend} backend did not start`);
  const library = bench.backend === 'wasm' ? { ...stock, ...onWasm } : stock;
  return { task: prepareOn(library, bench), precision: 'f32' };
}
