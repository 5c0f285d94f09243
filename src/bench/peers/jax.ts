// jax-js, with each whole step under `jit`. Its operations consume their arguments, hence each `ref`.
import { defaultDevice, init, jit, lax, nn, numpy as np, valueAndGrad } from '@jax-js/jax';
import { LEARNING_RATE, type Case, type Prepared } from '../cases';
import { mapNamed, type Library, type Named } from './library';
import { prepareOn } from './tasks';

type Arrays = Named<np.Array>;

const kept = (x: np.Array | number) => (typeof x === 'number' ? x : x.ref);
const refs = (named: Arrays) => mapNamed(named, (x) => x.ref);

const library: Library<np.Array> = {
  tensor: (values, shape) =>
    np.array(values as Float32Array<ArrayBuffer> | Int32Array<ArrayBuffer>, {
      shape,
      dtype: values instanceof Int32Array ? np.int32 : np.float32,
    }),
  read: (x) => x.ref.data(),
  dispose: (x) => {
    x.dispose();
  },
  shape: (x) => x.shape,
  add: (a, b) => a.ref.add(kept(b)),
  multiply: (a, b) => a.ref.mul(kept(b)),
  reshape: (x, shape) => x.ref.reshape(shape),
  sum: (x) => x.ref.sum(-1, { keepdims: true }),
  rsqrt: (x) => np.reciprocal(np.sqrt(x.ref)),
  relu: (x) => nn.relu(x.ref),
  gelu: (x) => nn.gelu(x.ref, { approximate: false }),
  logSoftmax: (x) => nn.logSoftmax(x.ref),
  standardize: (x, epsilon) => nn.standardize(x.ref, -1, { epsilon }),
  matmul: (a, b, transposeB) => np.matmul(a.ref, transposeB ? b.ref.transpose() : b.ref),
  linear: (x, weight, bias) => np.matmul(x.ref, weight.ref).add(bias.ref),
  take: (table, ids) => np.take(table.ref, ids.ref, 0),
  oneHot: (ids, depth) => nn.oneHot(ids.ref, depth),
  topK: (x, count) => lax.topK(x.ref, count),
  // With `matmul` in place of `dot` and `nn.dotProductAttention`, a step at `tiny` ran 12 to 19% faster on WASM.
  attention(q, k, v, bias) {
    const byHead = (x: np.Array) => x.transpose([0, 2, 1, 3]);
    const scores = np.matmul(byHead(q.ref), k.ref.transpose([0, 2, 3, 1]));
    const weights = nn.softmax(scores.mul(q.shape[3] ** -0.5).add(bias.ref));
    return byHead(np.matmul(weights, byHead(v.ref)));
  },
  compile(run) {
    const compiled = jit(run);
    return (weights, inputs) => compiled(refs(weights), refs(inputs));
  },
  trainer(learning, frozen, inputs, loss) {
    const zeros = () => mapNamed(learning, (x) => np.zerosLike(x.ref));
    let state = { weights: learning, means: zeros(), squares: zeros() };
    const step = jit((old: typeof state, fixed: Arrays, given: Arrays, rate: np.Array) => {
      const [value, gradients] = valueAndGrad((weights: Arrays) =>
        loss({ ...fixed, ...weights }, given),
      )(refs(old.weights));
      const means = mapNamed(old.means, (mean, name) =>
        mean.mul(0.9).add(gradients[name].ref.mul(0.1)),
      );
      const squares = mapNamed(old.squares, (square, name) =>
        square.mul(0.999).add(np.square(gradients[name]).mul(0.001)),
      );
      const weights = mapNamed(old.weights, (x, name) =>
        x.sub(means[name].ref.mul(rate.ref).div(np.sqrt(squares[name].ref).add(1e-10))),
      );
      return { value, next: { weights, means, squares } };
    });
    let time = 0;
    return () => {
      const rate = (LEARNING_RATE * Math.sqrt(1 - 0.999 ** ++time)) / (1 - 0.9 ** time);
      const { value, next } = step(state, refs(frozen), refs(inputs), np.array(rate));
      state = next;
      return value;
    };
  },
};

export async function prepare(bench: Case): Promise<Prepared> {
  if (!(await init(bench.backend)).includes(bench.backend))
    throw new Error(`its ${bench.backend} backend did not start`);
  defaultDevice(bench.backend);
  return { task: prepareOn(library, bench), precision: 'f32' };
}
