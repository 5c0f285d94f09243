// RoBERTa's parameters, as Transformers' EncoderDecoderModel names them.
import type { Linear } from '../../engine/ops/linear';
import type { Norm } from '../../engine/ops/norm';
import type { Parameter } from '../../engine/parameter';
import type { Declarations } from '../declarations';
import type { ParsedConfig } from '../family';
import type { StoredTensor, TensorFile } from '../files/tensors';
import type { RobertaArchitecture } from './config';

/** What closes a sublayer: a projection back to the model's width, then the residual norm. */
export interface Output {
  dense: Linear;
  norm: Norm;
}

export interface Embeddings {
  words: Parameter;
  positions: Parameter;
  type: Parameter;
  norm: Norm;
}

export type RobertaWeights = ReturnType<typeof declareWeights>;

export function declareWeights(architecture: RobertaArchitecture, root: Declarations) {
  const { vocabulary, positions, width, feedForward, epsilon, encoderLayers, decoderLayers } =
    architecture;
  const biased = { bias: true };

  const embeddings = (at: Declarations, sharedWords?: Parameter): Embeddings => ({
    words: sharedWords ?? at.table('word_embeddings', vocabulary, width),
    positions: at.table('position_embeddings', positions, width, { quantize: false }),
    type: at.table('token_type_embeddings', 1, width, { quantize: false }),
    norm: at.layerNorm('LayerNorm', width, epsilon),
  });
  const output = (at: Declarations, inputs: number): Output => ({
    dense: at.linear({ 'output.dense': width }, inputs, biased),
    norm: at.layerNorm('output.LayerNorm', width, epsilon),
  });
  const layer = (at: Declarations) => ({
    qkv: at
      .within('attention.self')
      .linear({ query: width, key: width, value: width }, width, biased),
    attentionOutput: output(at.within('attention'), width),
    intermediate: at.linear({ 'intermediate.dense': feedForward }, width, biased),
    output: output(at, feedForward),
  });
  const crossAttention = (at: Declarations) => ({
    query: at.within('self').linear({ query: width }, width, biased),
    keyValue: at.within('self').linear({ key: width, value: width }, width, biased),
    output: output(at, width),
  });

  // RoBERTa's 0.02 is for a width of 768. Scaling it keeps the variance of each layer's output.
  const declare = root.withDeviation(0.02 * Math.sqrt(768 / width));
  const encoder = {
    embeddings: embeddings(declare.within('encoder.embeddings', Infinity)),
    layers: Array.from({ length: encoderLayers }, (_, i) =>
      layer(declare.within(`encoder.encoder.layer.${i}`, encoderLayers - 1 - i)),
    ),
  };
  const top = declare.forWriting().within('decoder');
  const decoder = {
    embeddings: embeddings(
      top.within('roberta.embeddings'),
      architecture.sharedEmbeddings ? encoder.embeddings.words : undefined,
    ),
    layers: Array.from({ length: decoderLayers }, (_, i) => {
      const at = top.within(`roberta.encoder.layer.${i}`);
      return { ...layer(at), cross: crossAttention(at.within('crossattention')) };
    }),
  };
  return {
    encoder,
    decoder,
    lmHead: {
      dense: top.linear({ 'lm_head.dense': width }, width, biased),
      norm: top.layerNorm('lm_head.layer_norm', width, epsilon),
      bias: top.vector('lm_head.bias', vocabulary),
    },
    copyHead: architecture.copyHead
      ? {
          query: top.linear({ 'copy_head.query': width }, width, biased),
          gate: top.linear({ 'copy_head.gate': 1 }, width, biased),
        }
      : undefined,
  };
}

/** As a RobertaModel has it. */
export const nameInEncoder = (name: string): string => name.replace(/^encoder\./, '');

/** The names that a checkpoint of one stack may have for one of our parameters. */
function singleStackNames(name: string): string[] {
  const bare = name.replace(/^(encoder|decoder(\.roberta)?)\./, '');
  const legacy = bare
    .replace('LayerNorm.weight', 'LayerNorm.gamma')
    .replace('LayerNorm.bias', 'LayerNorm.beta');
  return [bare, legacy].flatMap((one) => [one, `roberta.${one}`]);
}

export function findTensor(
  tensors: TensorFile,
  name: string,
  { architecture, newModules }: ParsedConfig<RobertaArchitecture>,
): StoredTensor | undefined {
  const singleStack = newModules.length > 0;
  const tensor = (singleStack ? singleStackNames(name) : [name, nameInEncoder(name)])
    .map((one) => tensors.get(one))
    .find(Boolean);
  // Every token has the first type, however many the checkpoint knows.
  if (tensor && name.includes('token_type_embeddings'))
    return { ...tensor, shape: [1, tensor.shape[1]] };
  // CodeBERT has no head, and Transformers starts this bias at zero.
  if (!tensor && singleStack && name === 'decoder.lm_head.bias')
    return {
      shape: [architecture.vocabulary],
      read: ({ length }) => Promise.resolve(new Float32Array(length)),
    };
  return tensor;
}
