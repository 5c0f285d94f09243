// Contrastive pretraining of each encoder, and the measures of the spaces that result.
import type { Space } from '../../metrics/embeddingSpace';
import { Encoder } from '../../model/encoder';
import { probeEncoder } from '../embedding';
import type { EncoderSettings } from '../experiment/schema';
import { contrastiveObjective } from '../objectives/contrastive';
import { stageKey } from '../plan';
import { sourceIdentity } from './data';
import { findPairs } from './pairSets';
import type { Setting } from './setting';
import type { Finished } from './stage';
import { train } from './train';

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
  return setting.pipeline.stage<undefined>(
    stageKey(seed, 'encoder', settings.name),
    identity,
    async (stage) => {
      const set = await findPairs(setting, settings, stage);
      const encoder = new Encoder(setting.architecture);
      await train(stage, {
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
