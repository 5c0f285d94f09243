import { perBackend } from '../../device';
import { allocate, type Matrix } from '../../matrix';
import type { Parameter } from '../../parameter';
import type { Pass } from '../../pass';
import { dequantizeRows } from '../dequantize';
import { addColumnSums, rowNumbers, scatterAdd } from '../rows';
import { lookUpCpu } from './cpu';
import { lookUpGpu } from './gpu';

export interface PositionEmbeddings {
  positionIds: Int32Array;
  positions: Parameter;
  /** `[1, width]`: RoBERTa gives every token the same type. */
  type: Parameter;
}

const lookUp = perBackend({ webgpu: lookUpGpu, wasm: lookUpCpu });

/** `[tokens, width]`: each token's word vector, plus its position and type vectors if there are any. */
export function embed(
  { tape }: Pass,
  ids: Int32Array,
  words: Parameter,
  added?: PositionEmbeddings,
): Matrix {
  const out = allocate(ids.length, words.columns);
  const from = rowNumbers(ids.length);
  const { quantization } = words.value;
  lookUp({
    ids: quantization ? from : ids,
    words: quantization
      ? dequantizeRows(quantization, words.value, ids, words.columns)
      : words.value,
    added: added && { ...added, positions: added.positions.value, type: added.type.value },
    out,
  });

  if (tape && (words.trainable || added?.positions.trainable || added?.type.trainable)) {
    tape.record(out, [], (dOut) => {
      if (words.trainable) scatterAdd(dOut, words.gradient, { from, to: ids });
      if (added?.positions.trainable)
        scatterAdd(dOut, added.positions.gradient, { from, to: added.positionIds });
      if (added?.type.trainable) addColumnSums(dOut, added.type.gradient);
    });
  }
  return out;
}
