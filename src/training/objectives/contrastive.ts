// Pretrains an encoder on pairs that belong together, by the thesis's triplet loss or by InfoNCE.
import { spansOf } from '../../engine/matrix';
import { infoNceLoss, tripletLoss } from '../../engine/ops/contrastive';
import { Random } from '../../engine/random';
import type { Encoder } from '../../model/model';
import { groupByTokens, type Tokens } from '../../model/packing';
import type { EncoderSettings } from '../experiment/schema';
import { contrastiveForward, contrastiveForwardBackward, type Contrast } from './gradCache';
import { mineNegatives } from './minedNegatives';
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

const CHOICES = {
  random: 'preferred',
  'semi-hard': 'semi-hard',
  hardest: 'hardest',
  mined: 'preferred',
} as const;
/** Above any random preference. */
const MINED_PREFERENCE = 2;

export function contrastiveObjective(
  encoder: Encoder,
  set: PairSet,
  settings: Settings,
): Objective {
  const { pairs } = set;
  const size = pairs.length - heldOutPairs(pairs.length);
  const tokensOf = (row: number) => pairs[row].anchor.length + pairs[row].positive.length;

  const mining: NonNullable<Objective['mining']> = {
    mined: [],
    async refresh(between) {
      this.mined = await mineNegatives(encoder, set, size, between);
    },
  };
  /** A mined negative joins the batch as the pair that it belongs to. */
  const withMined = (rows: readonly number[]) => [
    ...new Set([...rows, ...rows.map((row) => mining.mined[row] ?? -1).filter((row) => row >= 0)]),
  ];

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
          if (column >= length && rows[column - length] === mining.mined[rows[anchor]])
            return MINED_PREFERENCE;
          return repels(anchor, column % length, column < length ? 'anchor' : 'positive')
            ? random.uniform()
            : 0;
        });
        return tripletLoss(vectors, preferences, {
          margin: settings.margin,
          choice: CHOICES[settings.negatives],
        });
      },
    };
  }

  return {
    size,
    mining: settings.negatives === 'mined' ? mining : undefined,
    forwardBackward(drawn, step) {
      const rows = withMined(drawn);
      return {
        losses: [contrastiveForwardBackward(contrastOf(rows, step, step.seed), step)],
        tokens: rows.reduce((sum, row) => sum + tokensOf(row), 0),
      };
    },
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
