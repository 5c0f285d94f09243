import { perBackend } from '../../device';
import { allocate, upload, type Matrix } from '../../matrix';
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

/**
 * `[tokens, width]`: each token's word vector, plus its position and type vectors if there are any.
 * Ids that are on the device already, `[tokens, 1]`, give no gradient.
 */
export function embed(
  { tape }: Pass,
  ids: Int32Array | Matrix,
  words: Parameter,
  added?: PositionEmbeddings,
): Matrix {
  const onDevice = ids instanceof Int32Array ? upload(ids) : ids;
  const from = rowNumbers(onDevice.rows);
  const { quantization } = words.value;
  const table = quantization
    ? dequantizeRows(quantization, words.value, onDevice, words.columns)
    : words.value;
  if (quantization && !added) return table;
  const out = allocate(onDevice.rows, words.columns);
  lookUp({
    ids: quantization ? upload(from) : onDevice,
    words: table,
    added: added && { ...added, positions: added.positions.value, type: added.type.value },
    out,
  });

  if (
    tape &&
    ids instanceof Int32Array &&
    (words.trainable || added?.positions.trainable || added?.type.trainable)
  ) {
    tape.record(out, [], (dOut) => {
      if (words.trainable) scatterAdd(dOut, words.gradient, { from, to: ids });
      if (added?.positions.trainable)
        scatterAdd(dOut, added.positions.gradient, { from, to: added.positionIds });
      if (added?.type.trainable) addColumnSums(dOut, added.type.gradient);
    });
  }
  return out;
}
