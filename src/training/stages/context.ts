// What the stages of a run have in common once its data and tokenizer are ready.

import { fingerprint } from '../../data/duplicates';
import type { Hub } from '../../data/hub/client';

import type { SplitName } from '../../data/rows';
import { generationConfigOf } from '../../decoding/generationConfig';
import { device } from '../../engine/device';
import { FrozenWeights } from '../../engine/frozenWeights';
import type { Parameters } from '../../engine/parameters';
import type { ModelConfig } from '../../model/files/config';
import { FINGERPRINTS, GENERATION_CONFIG, openFingerprints } from '../../model/files/folder';
import { withoutPrefix } from '../../model/files/peft';
import { readSafetensors } from '../../model/files/safetensors';
import { describeAdapter, describeModel, toJson, weightsFileOf } from '../../model/files/write';
import type { Encoder, Example } from '../../model/model';
import { Prompter } from '../../model/prompt';
import type { ModelSpec } from '../../model/spec';
import { firstOf, loadWeights } from '../../model/weights';
import type { Parse } from '../../python/parser';
import type { StoredRecord } from '../../storage/database';
import { fileOf, storeFile } from '../../storage/files';
import { storedFolder } from '../../storage/models';
import type { Experiment } from '../experiment/schema';
import type { MemoryPlan } from '../objectives/objective';
import type { Base } from './base';
import type { HashedCorpus } from './data';
import type { Pipeline } from './pipeline';
import type { Training } from './train';

export class RunContext {
  readonly experiment: Experiment;
  readonly prompter: Prompter;

  /** What every stage that runs the model depends on. */
  readonly identity: unknown;
  /** With LoRA, the base is loaded once and serves every stage. */
  private readonly frozen = new FrozenWeights();
  private encoded: Record<SplitName, Example[]> | undefined;

  constructor(
    readonly pipeline: Pipeline,
    readonly hub: Hub,
    readonly corpus: HashedCorpus,
    readonly base: Base,
    readonly config: ModelConfig,
    readonly memoryPlan: MemoryPlan,
    parse: Parse,
  ) {
    const { experiment, device } = pipeline.run;
    const { sourceTokens, targetTokens } = experiment.data;
    this.experiment = experiment;
    this.prompter = new Prompter(parse, base.tokenizer, experiment.data);
    this.identity = [
      corpus.hash,
      base.hashes,
      config.architecture,
      sourceTokens,
      targetTokens,
      device.backend,
      memoryPlan.half,
      ...(config.adapter ? [config.adapter, config.baseBits] : []),
    ];
  }

  get examples(): Record<SplitName, Example[]> {
    const encode = (split: SplitName) =>
      this.corpus[split].map((pair) => this.prompter.example(pair));
    return (this.encoded ??= {
      train: encode('train'),
      validation: encode('validation'),
      test: encode('test'),
    });
  }

  /** Builds the run's model or its encoder for the length of `work`. */
  async using<Built extends Encoder, Result>(
    build: (spec: ModelSpec, frozen: FrozenWeights) => Built,
    work: (model: Built) => Promise<Result>,
  ): Promise<Result> {
    const model = build(this.config, this.frozen);
    try {
      return await work(model);
    } finally {
      model.parameters.free();
      device().trim();
    }
  }

  /** From a checkpoint where it has the parameter, else from the base, else at random. */
  async load(
    parameters: Parameters,
    from: StoredRecord | undefined,
    seed: number,
    file = weightsFileOf(this.config),
  ): Promise<void> {
    const earlier = from && withoutPrefix(await readSafetensors(fileOf(from, file)));
    await loadWeights(parameters, firstOf(earlier, this.base.weights), seed);
  }

  /** Once no stage needs the model again. */
  freeBase(): void {
    this.frozen.free();
    device().trim();
  }

  /** Stores the files that make a trained stage's weights a model's or an adapter's folder. */
  async storeDescription({
    parameters,
    from,
    codes = [],
    readsExamples,
  }: Pick<Training, 'parameters' | 'from' | 'codes' | 'readsExamples'>): Promise<
    StoredRecord['files']
  > {
    const { config, experiment } = this;
    const { adapter, baseBits } = config;
    const { tokenizer, fingerprints, reference } = this.base;
    const { sourceTokens, targetTokens, target } = experiment.data;
    const { count, tokens } = experiment.examples;
    const preprocessing = {
      splitIdentifiers: tokenizer.splitIdentifiers,
      sourceTokens,
      targetTokens,
      target,
      examples: readsExamples ? { count, tokens } : undefined,
    };
    const texts = {
      ...(adapter && baseBits && reference
        ? describeAdapter({ ...config, adapter, baseBits }, preprocessing, parameters, reference)
        : describeModel(config, preprocessing, tokenizer)),
      [GENERATION_CONFIG]: toJson(generationConfigOf(config, tokenizer, experiment.decoding)),
    };
    const inherited = from && (await openFingerprints(storedFolder('', from)));
    const own = [...codes, ...this.corpus.train.map(({ code }) => code)].map(fingerprint);
    const seen = Float64Array.from(new Set([...fingerprints, ...(inherited ?? []), ...own])).sort();
    const files: StoredRecord['files'] = {
      [FINGERPRINTS]: await storeFile([new Uint8Array(seen.buffer)]),
    };
    for (const [name, text] of Object.entries(texts))
      files[name] = await storeFile([new TextEncoder().encode(text)]);
    return files;
  }
}
