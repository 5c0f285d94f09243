// Teaches a model to write summaries, by the mean cross-entropy of a logical batch's tokens; and, if
// asked, to place code near its summary at the same time, as the thesis proposes in its section 5.5.
import { download, scoped } from '../../engine/matrix';
import { infoNceLoss } from '../../engine/ops/contrastive';
import { meanPool } from '../../engine/ops/pooling';
import type { Pass } from '../../engine/pass';
import { Tape } from '../../engine/tape';

import type { Example, Model } from '../../model/model';
import { countTokens, groupByTokens, type Tokens } from '../../model/packing';
import type { Phase } from '../experiment/schema';
import { contrastiveForwardBackward } from './gradCache';
import { passOf, validationLoss, type MemoryPlan, type Objective } from './objective';

const tokensOf = ({ source, target }: Example) => source.length + target.length;

export function meanLoss(
  model: Model,
  examples: readonly Example[],
  memoryPlan: MemoryPlan,
  between: () => Promise<void>,
): Promise<number> {
  return validationLoss(
    groupByTokens(examples, tokensOf, memoryPlan.microBatchTokens),
    memoryPlan,
    (part, pass) => scoped(() => download(model.losses(pass, part))),
    between,
  );
}

export function generationObjective(
  model: Model,
  { train, validation }: Record<'train' | 'validation', readonly Example[]>,
  { contrastiveWeight, temperature }: Pick<Phase, 'contrastiveWeight' | 'temperature'>,
  targetAsSource = (target: Tokens) => target,
): Objective {
  return {
    size: train.length,
    forwardBackward(rows, step) {
      const batch = rows.map((row) => train[row]);
      const parts = groupByTokens(batch, tokensOf, step.microBatchTokens);
      const scale = step.lossScale / countTokens(batch.map(({ target }) => target));
      const losses: Promise<Float32Array>[] = [];
      if (contrastiveWeight === 0) {
        parts.forEach((part, index) => {
          scoped(() => {
            const tape = new Tape();
            losses.push(download(model.losses(passOf(step, index, tape), part, scale)));
            tape.backward();
          });
        });
      } else {
        const summaries = batch.map(({ target }) => target.join());
        const embed = (pass: Pass, part: Example[]) => {
          const encoded = model.encode(pass, part);
          const vectors = [
            meanPool(pass, encoded.states, encoded.sources),
            model.pool(
              pass,
              part.map(({ target }) => targetAsSource(target)),
            ),
          ];
          if (pass.tape) losses.push(download(model.losses(pass, part, scale, encoded)));
          return vectors;
        };
        const lossOf: Parameters<typeof contrastiveForwardBackward>[0]['lossOf'] = (vectors) =>
          infoNceLoss(vectors, (a, b) => summaries[a] !== summaries[b], temperature);
        // The curve shows the generation loss alone; a fault of the device surfaces there too.
        contrastiveForwardBackward({ parts, embed, lossOf }, step, contrastiveWeight).catch(
          () => undefined,
        );
      }
      return { losses, tokens: batch.reduce((sum, example) => sum + tokensOf(example), 0) };
    },
    validate: (memoryPlan, between) => meanLoss(model, validation, memoryPlan, between),
  };
}
