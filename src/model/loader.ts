// Puts saved models on the device, to write or to embed. Adapters of one base share its weights, so
// switching between them loads only the adapter.
import { device } from '../engine/device';
import { FrozenWeights } from '../engine/frozenWeights';
import { BLOCK_SIZE, BLOCK_WORDS } from '../engine/quantization';
import type { Bits } from './declarations';
import type { SavedModel } from './files/open';
import type { Encoder } from './model';
import { buildModel, type ModelSpec } from './spec';
import { loadWeights } from './weights';

/** Half of WASM's heap, which leaves room for the key/value cache and a second model. */
const MOST_BASE_BYTES = 2 ** 31;
const WORDS_PER_BLOCK: [Bits, number][] = [
  [32, BLOCK_SIZE],
  [16, BLOCK_WORDS.bf16],
  [8, BLOCK_WORDS.q8],
  [4, BLOCK_WORDS.q4],
];

/** A smaller model is fast enough as it is stored. */
const LARGE_WEIGHTS = 5e7;

/**
 * As it was trained or stored, or in fewer bits if it would not fit. On the CPU a large bf16 checkpoint
 * takes 8, as integer products are three times as fast and cost it about 0.2% of loss.
 */
export function bitsForInference({
  family,
  architecture,
  baseBits,
  storedBits,
}: ModelSpec & Pick<SavedModel, 'storedBits'>): Bits {
  const { count } = buildModel({ family, architecture }).parameters;
  const inIntegers = device().info.backend === 'wasm' && storedBits === 16 && count > LARGE_WEIGHTS;
  const most = baseBits ?? (inIntegers ? 8 : storedBits);
  const blocks = count / BLOCK_SIZE;
  const fitting = WORDS_PER_BLOCK.find(
    ([bits, words]) => bits <= most && 4 * words * blocks <= MOST_BASE_BYTES,
  );
  return fitting?.[0] ?? 4;
}

interface Base {
  weights: FrozenWeights;
  users: Set<Encoder>;
}

export class ModelLoader {
  private readonly bases = new Map<string, Base>();

  /** `bits` overrules `bitsForInference`. */
  constructor(private readonly bits?: Bits) {}

  async load<Built extends Encoder>(
    saved: SavedModel,
    build: (spec: ModelSpec, frozen: FrozenWeights) => Built,
  ): Promise<Built> {
    const baseBits = this.bits ?? bitsForInference(saved);
    const key = `${await saved.baseHash()} in ${baseBits} bits`;
    const base = this.bases.get(key) ?? { weights: new FrozenWeights(), users: new Set() };
    const model = build({ ...saved, baseBits }, base.weights);
    this.bases.set(key, base);
    base.users.add(model);
    try {
      await loadWeights(model.parameters, saved.weights);
    } catch (error) {
      this.unload(model);
      throw error;
    }
    return model;
  }

  /** A base goes with the last model that uses it. */
  unload(model: Encoder): void {
    model.parameters.free();
    for (const [key, { weights, users }] of this.bases) {
      if (!users.delete(model) || users.size > 0) continue;
      weights.free();
      this.bases.delete(key);
    }
    device().trim();
  }
}
