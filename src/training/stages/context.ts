// What the stages of a run have in common once its data and tokenizer are ready.
import type { Corpus } from '../../data/corpus';
import { fingerprint } from '../../data/duplicates';
import type { Hub } from '../../data/hub/client';
import type { Pair } from '../../data/pairs';
import type { SplitName } from '../../data/rows';
import { writeGenerationConfig } from '../../decoding/generationConfig';
import type { Parameters } from '../../engine/parameters';
import type { Architecture } from '../../model/architecture';
import type { Example } from '../../model/encoderDecoder';
import { weightsOf } from '../../model/files/folder';
import { readSafetensors } from '../../model/files/safetensors';
import { describeModel } from '../../model/files/write';
import { loadWeights } from '../../model/weights';
import type { StoredRecord } from '../../storage/database';
import { fileOf, storeFile } from '../../storage/files';
import type { Experiment } from '../experiment/schema';
import type { MemoryPlan } from '../objectives/objective';
import type { Base } from './base';
import type { Finished, Pipeline } from './stage';

export class RunContext {
  readonly experiment: Experiment;
  readonly examples: Record<SplitName, Example[]>;
  /** What every stage that runs the model depends on. */
  readonly identity: unknown;

  constructor(
    readonly pipeline: Pipeline,
    readonly hub: Hub,
    readonly corpus: Corpus & { hash: string },
    readonly base: Base,
    readonly architecture: Architecture,
    readonly memoryPlan: MemoryPlan,
  ) {
    const { experiment, device } = pipeline.run;
    const { sourceTokens, targetTokens } = experiment.data;
    const { tokenizer } = base;
    const encode = (pairs: Pair[]) =>
      pairs.map(({ code, summary }) => ({
        source: tokenizer.encodeSource(code, sourceTokens),
        target: tokenizer.encodeTarget(summary, targetTokens),
      }));
    this.experiment = experiment;
    this.examples = {
      train: encode(corpus.train),
      validation: encode(corpus.validation),
      test: encode(corpus.test),
    };
    this.identity = [
      corpus.hash,
      base.hashes,
      architecture,
      sourceTokens,
      targetTokens,
      device.backend,
      memoryPlan.half,
    ];
  }

  /** From an earlier stage where it has the parameter, else from the base, else at random. */
  async load(parameters: Parameters, from: Finished | undefined, seed: number): Promise<void> {
    const earlier = from
      ? [weightsOf(await readSafetensors(fileOf(from, 'model.safetensors')))]
      : [];
    await loadWeights(parameters, [...earlier, ...this.base.weights], seed);
  }

  /** Stores the files that make a trained stage's weights a model's folder. */
  readonly storeDescription = async (): Promise<StoredRecord['files']> => {
    const { tokenizer, fingerprints } = this.base;
    const { sourceTokens, targetTokens, target } = this.experiment.data;
    const seen = Float64Array.from(
      new Set([...fingerprints, ...this.corpus.train.map(({ code }) => fingerprint(code))]),
    ).sort();
    const preprocessing = {
      splitIdentifiers: tokenizer.file.splitIdentifiers,
      sourceTokens,
      targetTokens,
      target,
    };
    const files: StoredRecord['files'] = {};
    for (const [name, bytes] of Object.entries(
      describeModel(this.architecture, preprocessing, tokenizer.file, seen),
    ))
      files[name] = await storeFile([bytes]);
    files['generation_config.json'] = await storeFile([
      writeGenerationConfig(this.experiment.decoding),
    ]);
    return files;
  };
}
