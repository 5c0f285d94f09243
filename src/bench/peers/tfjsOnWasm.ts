// What TensorFlow.js 4.22 needs in order to train at its best on WASM. That backend hands a product
// to XNNPACK only if neither side is transposed, and its own gradients always transpose one. These
// transpose first, which made a step at `tiny` three times as fast on two EPYC cores.
import * as tf from '@tensorflow/tfjs';

export const oneHot = (ids: tf.Tensor, depth: number): tf.Tensor => tf.oneHot(ids, depth).toFloat();

function swapLastAxes(x: tf.Tensor): tf.Tensor {
  const batchAxes = [...x.shape.keys()].slice(0, -2);
  return x.transpose([...batchAxes, x.rank - 1, x.rank - 2]);
}

const productGradients = (dOut: tf.Tensor, [a, b]: tf.Tensor[]) => [
  dOut.matMul(swapLastAxes(b)),
  swapLastAxes(a).matMul(dOut),
];

function product(a: tf.Tensor, b: tf.Tensor): tf.Tensor {
  return tf.customGrad((_a, _b, save) => {
    (save as tf.GradSaveFunc)([a, b]);
    return { value: a.matMul(b), gradFunc: productGradients };
  })(a, b);
}

export const onWasm = {
  matmul(a: tf.Tensor, b: tf.Tensor, transposeB = false): tf.Tensor {
    if (!transposeB) return product(a, b);
    // A few rows against the vocabulary: it is cheaper to transpose them and the result than the table.
    const fewRows = a.shape[0] < a.shape[a.rank - 1];
    return fewRows ? swapLastAxes(product(b, swapLastAxes(a))) : product(a, swapLastAxes(b));
  },
  linear: (a: tf.Tensor, b: tf.Tensor, bias: tf.Tensor): tf.Tensor =>
    tf.customGrad((_a, _b, _bias, save) => {
      (save as tf.GradSaveFunc)([a, b]);
      return {
        value: tf.fused.matMul({ a, b, bias }),
        gradFunc: (dOut, saved) => [...productGradients(dOut, saved), dOut.sum(0)],
      };
    })(a, b, bias),
  /** The backend lacks the kernel for gather's gradient, so that is a one-hot product. */
  take: (table: tf.Tensor, ids: tf.Tensor): tf.Tensor =>
    tf.customGrad(() => ({
      value: table.gather(ids),
      gradFunc: (dOut) => oneHot(ids, table.shape[0]).transpose().matMul(dOut),
    }))(table),
};
