// The data sets and models that screens can offer.
import type { Source } from '../data/source';
import { CHUNK_BYTES } from '../data/sources/hash';
import { datasets, type Dataset } from '../storage/datasets';
import { models, WRITER_BASE, type StoredModel } from '../storage/modelRecords';
import { trainedName } from '../training/run';
import { session } from './session.svelte';

export interface Choice {
  value: string;
  label: string;
}

/** Models on the hub that write before any training, smallest first. */
export const SUGGESTED_WRITERS = [
  'HuggingFaceTB/SmolLM2-135M-Instruct',
  'HuggingFaceTB/SmolLM2-360M-Instruct',
  'Qwen/Qwen2.5-Coder-0.5B',
  'Qwen/Qwen2.5-Coder-1.5B',
];
export const SUGGESTED_BASES = [
  ...SUGGESTED_WRITERS,
  'google/flan-t5-small',
  'Salesforce/codet5p-220m',
  'microsoft/codebert-base',
];

class Library {
  datasets = $state.raw<Dataset[]>([]);
  private stored = $state.raw<[string, StoredModel][]>([]);

  /** Imported, or added from the hub. */
  readonly folders = $derived(
    this.stored
      .filter(([id, { added }]) => added === true || id.startsWith('folder:'))
      .map(([value, { name }]): Choice => ({ value, label: name })),
  );
  readonly sources = $derived<Choice[]>([
    { value: 'starter', label: 'Python standard library' },
    ...this.datasets.map(({ id, name }) => ({ value: id, label: name })),
  ]);

  /** `bytes` is how much of its weights has arrived. */
  readonly writerBase = $derived.by(() => {
    const records = this.stored
      .filter(([id]) => id.split('@')[0] === WRITER_BASE.name)
      .map(([, record]) => record);
    const chunks = records.map(({ files }) => files['model.safetensors']?.chunks.length ?? 0);
    return {
      isReady: records.some(({ servesWriter }) => servesWriter),
      bytes: Math.min(WRITER_BASE.bytes, CHUNK_BYTES * Math.max(0, ...chunks)),
    };
  });
  /** The best of the lab's own that needs no download. */
  readonly usualWriter = $derived(this.writerBase.isReady ? 'writer' : 'starter');

  /** Models that can write. Arms that share their weights in one run are listed once. */
  readonly writers = $derived<Choice[]>([
    { value: 'starter', label: 'Starter model' },
    ...(this.writerBase.isReady ? [{ value: 'writer', label: 'Writer' }] : []),
    ...(session.runs ?? []).flatMap((run) =>
      run.models
        .filter(
          ({ decoder, stage }, index) =>
            decoder && run.models.findIndex((other) => other.stage === stage) === index,
        )
        .map((model) => ({
          value: trainedName(run, model),
          label: `${run.experiment.name}: ${model.name}`,
        })),
    ),
    ...this.folders,
  ]);

  sourceOf(value: string): Source {
    return value === 'starter'
      ? value
      : { dataset: value, name: this.datasets.find(({ id }) => id === value)?.name ?? value };
  }

  async refresh(): Promise<void> {
    await session.refresh();
    this.datasets = (await datasets.entries())
      .map(([, dataset]) => dataset)
      .sort((a, b) => b.createdAt - a.createdAt);
    this.stored = await models.entries();
  }
}

export const library = new Library();
