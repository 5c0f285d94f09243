// Plans the fine-tuning of a model on a project: enough held-out files to judge it by, and as much
// training as fits the time that the user gives it.
import { buildCorpus, type Corpus } from '../data/corpus';
import type { Hub } from '../data/hub/client';
import { pairsOf } from '../data/pairs';
import type { SplitName } from '../data/rows';
import { mean } from '../metrics/scores';
import { openConfig, openTokenizer } from '../model/files/open';
import { Prompter } from '../model/prompt';
import { loadParser } from '../python/parser';
import { datasetRows, type Dataset } from '../storage/datasets';
import { measureTiming } from '../training/estimate';
import { resolveExperiment } from '../training/experiment/resolve';
import type { Experiment } from '../training/experiment/schema';
import { findModel } from '../training/findModel';
import { planMemory } from '../training/memoryPlan';
import { modelConfigOf } from '../training/modelConfig';

/** With fewer held-out docstrings than this, chance would decide which model is kept. */
const LEAST_HELD_OUT = 20;
const LEAST_TRAINING_ROWS = 24;
const MEASURED_ROWS = 100;
/** The timing is of one layer, which stays in the processor's caches, and leaves out loading. */
const TIME_MARGIN = 1.35;
const SHRINKING = 0.93;

/** A decoder gets an adapter, or its own goes on training. Any other model gives way to the starter. */
async function fullExperiment({ id, name }: Dataset, model: string, hub: Hub): Promise<Experiment> {
  const { family, adapter } = await openConfig(await findModel(model, hub));
  const common = { name: name.slice(0, 80), data: { source: { dataset: id, name } } };
  if (family.task !== 'CAUSAL_LM') return resolveExperiment({ ...common, preset: 'finetune' });
  const lora = adapter ? null : { rank: 8, alpha: 32, baseBits: 8 };
  return resolveExperiment({
    ...common,
    preset: 'finetune-writer',
    model: { pretrained: model, lora },
  });
}

/** Throws if the project has too few docstrings to tell a better model from a worse. */
async function splitsOf(dataset: Dataset, { data }: Experiment): Promise<Corpus> {
  const rows = (await datasetRows(dataset)).filter((row) => row.kind === 'function');
  const pairs = pairsOf(rows, data.target);
  const files = new Set(pairs.map(({ path }) => path)).size;
  const corpus =
    pairs.length >= LEAST_HELD_OUT + LEAST_TRAINING_ROWS && files >= 3 && buildCorpus(pairs, data);
  if (
    corpus &&
    corpus.unit !== 'function' &&
    corpus.validation.length + corpus.test.length >= LEAST_HELD_OUT
  )
    return corpus;
  throw new Error(
    `The project has too few docstrings to tell whether fine-tuning helps: ${pairs.length}, in ${files} of its files. That takes about ${6 * LEAST_HELD_OUT}, spread so that a fifth of them can be held out by file.`,
  );
}

/** A device must be open, as this times it. */
export async function planFineTuning(
  dataset: Dataset,
  model: string,
  minutes: number,
  hub: Hub,
): Promise<Experiment> {
  const full = await fullExperiment(dataset, model, hub);
  const corpus = await splitsOf(dataset, full);
  const config = await modelConfigOf(full, hub);
  const tokenizer = await openTokenizer(
    await findModel(full.model.pretrained ?? model, hub),
    config,
  );
  const prompter = new Prompter(await loadParser(), tokenizer, full.data);
  const examples = corpus.train.slice(0, MEASURED_ROWS).map((pair) => prompter.example(pair));
  const lengths = {
    source: mean(examples.map(({ source }) => source.length)),
    target: mean(examples.map(({ target }) => target.length)),
  };
  const { memoryPlan } = await planMemory(config, full);
  const secondsFor = await measureTiming(full, config, lengths, memoryPlan);

  for (let share = 1; ; share *= SHRINKING) {
    const size = (split: SplitName, least: number) =>
      Math.min(corpus[split].length, Math.max(least, Math.round(share * corpus[split].length)));
    const sizes = {
      train: size('train', LEAST_TRAINING_ROWS),
      validation: size('validation', LEAST_HELD_OUT),
      test: size('test', LEAST_HELD_OUT),
    };
    const needed = TIME_MARGIN * secondsFor(sizes);
    if (needed <= 60 * minutes)
      return share === 1 ? full : { ...full, data: { ...full.data, ...sizes } };
    if (sizes.train <= LEAST_TRAINING_ROWS)
      throw new Error(
        `Fine-tuning this model takes at least ${Math.ceil(needed / 60)} minutes on this machine. Give it more time.`,
      );
  }
}
