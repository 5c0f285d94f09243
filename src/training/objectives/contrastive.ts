// Pretrains an encoder on pairs that belong together, by the thesis's triplet loss or by InfoNCE.
import { spansOf } from '../../engine/matrix';
import { infoNceLoss, tripletLoss } from '../../engine/ops/contrastive';
import { Random } from '../../engine/random';
import type { Encoder } from '../../model/model';
import { groupByTokens, type Tokens } from '../../model/packing';
import type { EncoderSettings } from '../experiment/schema';
import { contrastiveForward, contrastiveForwardBackward, type Contrast } from './gradCache';
import { validationLoss, type MemoryPlan, type Objective } from './objective';

export interface PairSet {
  pairs: Record<'anchor' | 'positive', Tokens>[];
  /** Whether one side of another pair may be this pair's negative. */
  repels(pair: number, other: number, side: 'anchor' | 'positive'): boolean;
}

type Settings = Pick<
  EncoderSettings,
  'objective' | 'negatives' | 'margin' | 'temperature' | 'batchSize'
>;

/** The pairs that are kept back from training, to choose the best checkpoint. */
export const heldOutPairs = (total: number): number =>
  Math.max(2, Math.min(512, Math.floor(total / 20)));

export function contrastiveObjective(
  encoder: Encoder,
  set: PairSet,
  settings: Settings,
): Objective {
  const { pairs } = set;
  const size = pairs.length - heldOutPairs(pairs.length);
  const tokensOf = (row: number) => pairs[row].anchor.length + pairs[row].positive.length;

  function contrastOf(
    rows: readonly number[],
    memoryPlan: MemoryPlan,
    seed: number,
  ): Contrast<number> {
    const repels = (a: number, b: number, side: 'anchor' | 'positive') =>
      a !== b && set.repels(rows[a], rows[b], side);
    return {
      parts: groupByTokens(rows, tokensOf, memoryPlan.microBatchTokens),
      embed: (pass, part) => [
        encoder.pool(pass, [
          ...part.map((row) => pairs[row].anchor),
          ...part.map((row) => pairs[row].positive),
        ]),
      ],
      lossOf(vectors) {
        if (settings.objective === 'code-summary')
          return infoNceLoss(vectors, (a, b) => repels(a, b, 'positive'), settings.temperature);
        const random = new Random(seed, 'negatives');
        const { length } = rows;
        const preferences = new Float32Array(2 * length * length).map((_, at) => {
          const anchor = Math.floor(at / (2 * length));
          const column = at % (2 * length);
          return repels(anchor, column % length, column < length ? 'anchor' : 'positive')
            ? random.uniform()
            : 0;
        });
        return tripletLoss(vectors, preferences, {
          margin: settings.margin,
          semiHard: settings.negatives === 'semi-hard',
        });
      },
    };
  }

  return {
    size,
    forwardBackward: (rows, step) => ({
      losses: [contrastiveForwardBackward(contrastOf(rows, step, step.seed), step)],
      tokens: rows.reduce((sum, row) => sum + tokensOf(row), 0),
    }),
    validate: (memoryPlan, between) =>
      validationLoss(
        spansOf(pairs.length - size, settings.batchSize),
        memoryPlan,
        ({ start, length }, pass) => {
          const rows = Array.from({ length }, (_, index) => size + start + index);
          return contrastiveForward(contrastOf(rows, memoryPlan, start), pass);
        },
        between,
      ),
  };
}
