// T5's parameters, as Transformers' T5ForConditionalGeneration names them.
import type { Declarations } from '../declarations';
import type { StoredTensor, TensorFile } from '../files/tensors';
import type { T5Architecture } from './config';

export type T5Weights = ReturnType<typeof declareWeights>;

export function declareWeights(architecture: T5Architecture, declare: Declarations) {
  const {
    vocabulary,
    width,
    heads,
    headDim,
    feedForward,
    buckets,
    epsilon,
    encoderLayers,
    decoderLayers,
  } = architecture;
  const inner = heads * headDim;
  const norm = (at: Declarations, name = 'layer_norm') => at.rmsNorm(name, width, epsilon);

  const selfAttention = (at: Declarations) => ({
    norm: norm(at),
    qkv: at.within('SelfAttention').linear({ q: inner, k: inner, v: inner }, width),
    o: at.within('SelfAttention').linear({ o: width }, inner),
  });
  const crossAttention = (at: Declarations) => ({
    norm: norm(at),
    q: at.within('EncDecAttention').linear({ q: inner }, width),
    kv: at.within('EncDecAttention').linear({ k: inner, v: inner }, width),
    o: at.within('EncDecAttention').linear({ o: width }, inner),
  });
  const expansions: Record<string, number> = architecture.gated
    ? { wi_0: feedForward, wi_1: feedForward }
    : { wi: feedForward };
  const mlp = (at: Declarations) => ({
    norm: norm(at),
    wi: at.within('DenseReluDense').linear(expansions, width),
    wo: at.within('DenseReluDense').linear({ wo: width }, feedForward),
  });
  // The first block holds the position biases that every block of its stack uses.
  const positionBias = (firstBlock: Declarations) =>
    firstBlock.table('layer.0.SelfAttention.relative_attention_bias', buckets, heads, {
      quantize: false,
    });

  const shared = declare.atDepth(Infinity).table('shared', vocabulary, width);
  const encoderBlock = (i: number) => declare.within(`encoder.block.${i}`, encoderLayers - 1 - i);
  const writing = declare.forWriting();
  const decoderBlock = (i: number) => writing.within(`decoder.block.${i}`);
  return {
    shared,
    encoder: {
      positionBias: positionBias(encoderBlock(0)),
      blocks: Array.from({ length: encoderLayers }, (_, i) => ({
        self: selfAttention(encoderBlock(i).within('layer.0')),
        mlp: mlp(encoderBlock(i).within('layer.1')),
      })),
      finalNorm: norm(declare.within('encoder', 0), 'final_layer_norm'),
    },
    decoder: {
      positionBias: positionBias(decoderBlock(0)),
      blocks: Array.from({ length: decoderLayers }, (_, i) => ({
        self: selfAttention(decoderBlock(i).within('layer.0')),
        cross: crossAttention(decoderBlock(i).within('layer.1')),
        mlp: mlp(decoderBlock(i).within('layer.2')),
      })),
      finalNorm: norm(writing.within('decoder'), 'final_layer_norm'),
    },
    lmHead: architecture.tiedHead ? shared : writing.table('lm_head', vocabulary, width),
  };
}

/** Safetensors keeps one name of the several that tied weights have. */
export function findTensor(tensors: TensorFile, name: string): StoredTensor | undefined {
  const names =
    name === 'shared.weight'
      ? [name, 'encoder.embed_tokens.weight', 'decoder.embed_tokens.weight']
      : [name];
  return names.map((one) => tensors.get(one)).find(Boolean);
}
