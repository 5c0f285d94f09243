// Contrastive pretraining of each encoder, and the measures of the spaces that result.
import { align, pca } from '../../data/projection';
import type { Space } from '../../metrics/embeddingSpace';
import { Encoder } from '../../model/encoder';
import { embedAll, probeEncoder } from '../embedding';
import type { EncoderSettings } from '../experiment/schema';
import { contrastiveObjective, heldOutPairs } from '../objectives/contrastive';
import { stageKey } from '../plan';
import type { RunContext } from './context';
import { sourceIdentity } from './data';
import { findPairs } from './pairSets';
import type { Finished, Stage } from './stage';
import { train } from './train';

const WATCHED_PAIRS = 48;

export async function pretrainEncoder(
  context: RunContext,
  settings: EncoderSettings,
  from: Finished | undefined,
  seed: number,
): Promise<Finished> {
  const source = await sourceIdentity(settings.source ?? context.experiment.data.source);
  const identity = [
    context.identity,
    from?.id,
    seed,
    { ...settings, name: null, from: null, source: [source, settings.source === null] },
  ];
  return context.pipeline.stage(
    stageKey(seed, 'encoder', settings.name),
    identity,
    async (stage: Stage) => {
      const set = await findPairs(context, settings, stage);
      const encoder = new Encoder(context.architecture);
      const watched = set.pairs
        .slice(-Math.min(WATCHED_PAIRS, heldOutPairs(set.pairs.length)))
        .flatMap(({ anchor, positive }) => [anchor, positive]);
      const frames = (stage.view.frames = (stage.saved?.files.latest && stage.view.frames) ?? []);
      await train(stage, {
        async snapshot(step) {
          const layout = pca(await embedAll(encoder, watched, stage.tick));
          const previous = frames.at(-1)?.layout;
          frames.push({
            step,
            layout: Array.from(previous ? align(layout, previous) : layout, (value) =>
              Number(value.toFixed(3)),
            ),
          });
        },
        parameters: encoder.parameters,
        objective: contrastiveObjective(encoder, set, settings),
        settings,
        memoryPlan: context.memoryPlan,
        seed,
        initialize: () => context.load(encoder.parameters, from, seed),
        companions: context.storeDescription,
      });
    },
  );
}

/** Measures the starting encoder, and then each of the pretrained ones. */
export async function probeEncoders(
  context: RunContext,
  trained: readonly Finished[],
  seed: number,
): Promise<Space[]> {
  const identity = [context.identity, seed, trained.map(({ id }) => id)];
  const done = await context.pipeline.stage<Space[]>(
    stageKey(seed, 'probe'),
    identity,
    async (stage) => {
      const encoder = new Encoder(context.architecture);
      const spaces: Space[] = [];
      try {
        for (const from of [undefined, ...trained]) {
          await stage.tick({ done: spaces.length, total: trained.length + 1 });
          await context.load(encoder.parameters, from, seed);
          spaces.push(
            await probeEncoder(
              encoder,
              context.base.tokenizer,
              context.experiment.data,
              context.corpus.test,
              stage.tick,
            ),
          );
        }
      } finally {
        encoder.parameters.free();
      }
      await stage.commit(() => Promise.resolve({}), spaces, true);
    },
  );
  return done.state ?? [];
}
