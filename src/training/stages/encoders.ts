// Contrastive pretraining of each encoder, and the measures of the spaces that result.
import type { Space } from '../../metrics/embeddingSpace';
import { align, pca } from '../../data/projection';
import { Encoder } from '../../model/encoder';
import { embedAll, probeEncoder } from '../embedding';
import type { EncoderSettings } from '../experiment/schema';
import { contrastiveObjective, heldOutPairs } from '../objectives/contrastive';
import { stageKey } from '../plan';
import { sourceIdentity } from './data';
import { findPairs } from './pairSets';
import type { Setting } from './setting';
import type { Finished, Stage } from './stage';
import { train } from './train';

const WATCHED_PAIRS = 48;

export async function pretrainEncoder(
  setting: Setting,
  settings: EncoderSettings,
  from: Finished | undefined,
  seed: number,
): Promise<Finished> {
  const source = await sourceIdentity(settings.source ?? setting.experiment.data.source);
  const identity = [
    setting.identity,
    from?.id,
    seed,
    { ...settings, name: null, from: null, source: [source, settings.source === null] },
  ];
  return setting.pipeline.stage(
    stageKey(seed, 'encoder', settings.name),
    identity,
    async (stage: Stage) => {
      const set = await findPairs(setting, settings, stage);
      const encoder = new Encoder(setting.architecture);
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
        fit: setting.fit,
        seed,
        initialize: () => setting.load(encoder.parameters, from, seed),
        companions: setting.storeDescription,
      });
    },
  );
}

/** Measures the starting encoder, and then each of the pretrained ones. */
export async function probeEncoders(
  setting: Setting,
  trained: readonly Finished[],
  seed: number,
): Promise<Space[]> {
  const identity = [setting.identity, seed, trained.map(({ id }) => id)];
  const done = await setting.pipeline.stage<Space[]>(
    stageKey(seed, 'probe'),
    identity,
    async (stage) => {
      const encoder = new Encoder(setting.architecture);
      const spaces: Space[] = [];
      try {
        for (const from of [undefined, ...trained]) {
          await stage.tick({ done: spaces.length, total: trained.length + 1 });
          await setting.load(encoder.parameters, from, seed);
          spaces.push(
            await probeEncoder(
              encoder,
              setting.base.tokenizer,
              setting.experiment.data,
              setting.corpus.test,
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
