import { perBackend } from '../../device';
import { allocate, type Matrix } from '../../matrix';
import type { Parameter } from '../../parameters';
import type { Pass } from '../../pass';
import { addColumnSums, rowNumbers, scatterAdd } from '../rows';
import { lookUpCpu } from './cpu';
import { lookUpGpu } from './gpu';

export interface Embeddings {
  words: Parameter;
  positions: Parameter;
  /** `[1, width]`: RoBERTa gives every token the same type. */
  type: Parameter;
}

const lookUp = perBackend({ webgpu: lookUpGpu, wasm: lookUpCpu });

/** The sum of each token's word, position and type vectors: `[tokens, width]`. */
export function embed(
  { tape }: Pass,
  ids: Int32Array,
  positionIds: Int32Array,
  tables: Embeddings,
): Matrix {
  const { words, positions, type } = tables;
  const out = allocate(ids.length, words.columns);
  lookUp({
    ids,
    positionIds,
    words: words.value,
    positions: positions.value,
    type: type.value,
    out,
  });

  if (tape && (words.trainable || positions.trainable || type.trainable)) {
    tape.record(out, [], (gradient) => {
      const from = rowNumbers(ids.length);
      if (words.trainable) scatterAdd(gradient, words.gradient, { from, to: ids });
      if (positions.trainable) scatterAdd(gradient, positions.gradient, { from, to: positionIds });
      if (type.trainable) addColumnSums(gradient, type.gradient);
    });
  }
  return out;
}
