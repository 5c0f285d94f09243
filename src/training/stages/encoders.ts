// Contrastive pretraining of each encoder, and the measures of the spaces that result.
import { align, pca } from '../../data/projection';
import type { SplitName } from '../../data/rows';
import type { Space } from '../../metrics/embeddingSpace';
import type { Encoder } from '../../model/model';
import { buildEncoder } from '../../model/spec';
import { embedAll, Embedder, probeEncoder } from '../embedding';
import { USUAL_RETRIEVAL_ROWS, type EncoderSettings } from '../experiment/schema';
import { contrastiveObjective, heldOutPairs } from '../objectives/contrastive';
import { stageKey } from '../plan';
import type { RunContext } from './context';
import { sourceIdentity } from './data';
import { findPairs } from './pairSets';
import type { Finished } from './pipeline';
import type { Stage } from './stage';
import { train } from './train';

const WATCHED_PAIRS = 48;

export async function pretrainEncoder(
  context: RunContext,
  settings: EncoderSettings,
  from: Finished | undefined,
  seed: number,
): Promise<Finished> {
  async function work(stage: Stage, encoder: Encoder): Promise<void> {
    const set = await findPairs(context, settings, stage);
    const watched = set.pairs
      .slice(-Math.min(WATCHED_PAIRS, heldOutPairs(set.pairs.length)))
      .flatMap(({ anchor, positive }) => [anchor, positive]);
    const frames = (stage.saved?.files.latest && stage.view.frames) ?? [];
    stage.view.frames = frames;
    await train(context, stage, {
      parameters: encoder.parameters,
      objective: contrastiveObjective(encoder, set, settings),
      codes: set.codes,
      settings,
      from,
      seed,
      orderSeed: seed,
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
    });
  }
  const { data } = context.experiment;
  const source = await sourceIdentity(settings.source ?? data.source, data.language);
  return context.pipeline.stage(
    stageKey(seed, 'encoder', settings.name),
    [
      context.identity,
      from?.id,
      seed,
      { ...settings, name: null, from: null, source: [source, settings.source === null] },
    ],
    (stage: Stage) => context.using(buildEncoder, (encoder) => work(stage, encoder)),
  );
}

export function probe(
  { base, experiment, corpus }: RunContext,
  encoder: Encoder,
  stage: Pick<Stage, 'tick'>,
  split: SplitName = 'test',
): Promise<Space> {
  const pairs = corpus[split].slice(0, experiment.retrievalRows);
  return probeEncoder(new Embedder(encoder, base.tokenizer, experiment.data), pairs, stage.tick);
}

/** What a probe adds to its stage's identity. Stages of format 1 all took the usual number of rows. */
export const probeIdentity = ({ experiment: { retrievalRows } }: RunContext): number[] =>
  retrievalRows === USUAL_RETRIEVAL_ROWS ? [] : [retrievalRows];

/** Measures the starting encoder, and then each of the pretrained ones. */
export async function probeEncoders(
  context: RunContext,
  trained: readonly Finished[],
  seed: number,
): Promise<Space[]> {
  async function work(stage: Stage<Space[]>, encoder: Encoder): Promise<void> {
    const spaces: Space[] = [];
    for (const from of [undefined, ...trained]) {
      await stage.tick({ done: spaces.length, total: trained.length + 1 });
      await context.load(encoder.parameters, from, seed);
      spaces.push(await probe(context, encoder, stage));
    }
    await stage.commit(() => Promise.resolve({}), spaces, true);
  }
  const done = await context.pipeline.stage<Space[]>(
    stageKey(seed, 'probe'),
    [context.identity, seed, trained.map(({ id }) => id), ...probeIdentity(context)],
    (stage) => context.using(buildEncoder, (encoder) => work(stage, encoder)),
  );
  return done.state ?? [];
}
