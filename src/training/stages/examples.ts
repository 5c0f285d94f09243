// Puts examples from a function's own project into the prompts of a split.
import {
  atRandom,
  byEmbedding,
  byWords,
  chooseExamples,
  type Retriever,
} from '../../data/examples';
import type { Pair } from '../../data/pairs';
import type { SplitName } from '../../data/rows';

import { Random } from '../../engine/random';
import { preprocessingOf } from '../../model/files/config';
import { openModel } from '../../model/files/open';
import { ModelLoader } from '../../model/loader';
import type { Example } from '../../model/model';
import { buildEncoder } from '../../model/spec';
import { Embedder } from '../embedding';
import { retrieverAt } from '../experiment/resolve';
import type { RetrieverName } from '../experiment/schema';
import { findModel } from '../findModel';
import type { RunContext } from './context';
import type { Finished } from './pipeline';
import type { Stage } from './stage';

type Ticking = Pick<Stage, 'tick'>;

/** A retriever of one seed, ready to be named in a stage's identity and to be used by the stage. */
export interface ExampleSource {
  identity: unknown;
  choose(split: SplitName, stage: Ticking): Promise<Pair[][]>;
}

type Lend = (
  work: (retriever: Retriever) => Promise<Pair[][]>,
  stage: Ticking,
) => Promise<Pair[][]>;

const retrieverOf = (embedder: Embedder, stage: Ticking) =>
  byEmbedding((codes) => embedder.embedCode(codes, stage.tick));

/** `lend` holds an encoder on the device only while it chooses. */
async function findRetriever(
  context: RunContext,
  name: string,
  encoders: ReadonlyMap<string | null, Finished>,
  seed: number,
): Promise<{ identity: unknown; lend: Lend }> {
  if (name === 'random') return { identity: [name, seed], lend: (work) => work(atRandom(seed)) };
  if (name === 'tf-idf') return { identity: name, lend: (work) => work(byWords) };
  const trained = encoders.get(name);
  if (trained) {
    const { base, experiment } = context;
    return {
      identity: trained.id,
      lend: (work, stage) =>
        context.using(buildEncoder, async (encoder) => {
          await context.load(encoder.parameters, trained, seed);
          return work(retrieverOf(new Embedder(encoder, base.tokenizer, experiment.data), stage));
        }),
    };
  }
  const saved = await openModel(await findModel(name, context.hub));
  const { sourceTokens } = preprocessingOf(saved);
  return {
    identity: [await saved.baseHash(), await saved.adapterHash(), sourceTokens],
    async lend(work, stage) {
      const loader = new ModelLoader();
      const embedder = await Embedder.open(saved, loader);
      try {
        return await work(retrieverOf(embedder, stage));
      } finally {
        loader.unload(embedder.encoder);
      }
    },
  };
}

/** Undefined where prompts have no examples. */
export async function exampleSourceOf(
  context: RunContext,
  retriever: RetrieverName | undefined,
  encoders: ReadonlyMap<string | null, Finished>,
  seed: number,
): Promise<ExampleSource | undefined> {
  const { experiment, corpus } = context;
  const name = retrieverAt(experiment, retriever, seed);
  if (name === undefined) return undefined;
  const { identity, lend } = await findRetriever(context, name, encoders, seed);
  return {
    identity: [identity, corpus.poolHash, experiment.examples],
    async choose(split, stage) {
      await stage.tick({ note: 'Choosing examples' });
      const { count } = experiment.examples;
      const chosen = await lend(
        (by) => chooseExamples(corpus[split], split, corpus.pool, count, by),
        stage,
      );
      const served = chosen.filter(({ length }) => length > 0).length;
      if (served === 0)
        throw new Error(
          `No ${split} function has an example, as that must come from another file of its project. Give data with paths and projects, or set examples to null in the arms and stages.`,
        );
      await stage.tick({ note: `${served} of ${chosen.length} ${split} functions have examples` });
      return chosen;
    },
  };
}

/** A split's rows as the model reads them, after the examples chosen for each. */
export function withExamples(
  { examples, prompter, experiment }: RunContext,
  split: SplitName,
  chosen: readonly Pair[][] | undefined,
): Example[] {
  if (!chosen) return examples[split];
  const { tokens, dropout } = experiment.examples;
  const random = new Random(experiment.data.seed, 'examples');
  return examples[split].map(({ source, target }, row) => {
    const isDropped = split === 'train' && random.uniform() < dropout;
    return {
      source: isDropped ? source : prompter.afterExamples(source, chosen[row], tokens),
      target,
    };
  });
}
