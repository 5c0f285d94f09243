// The data sets and models that screens can offer.
import { sourceName, type Source } from '../data/source';
import { CHUNK_BYTES } from '../data/sources/hash';
import { datasets, type Dataset } from '../storage/datasets';
import { labelOf, models, WRITER_BASE, type StoredModel } from '../storage/modelRecords';
import { trainedName, type Run } from '../training/run';
import { count, counted, shortDate } from './format';
import { session } from './session.svelte';
import { onChangeElsewhere, tellTabs } from './tabs';

export interface Choice {
  value: string;
  label: string;
  /** Its date and state, which tell it from others. */
  detail?: string;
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

export const describeRun = ({ status, createdAt }: Run): string =>
  `${status}, ${shortDate(createdAt)}`;

function describeDataset({ counts, createdAt }: Dataset): string {
  const size =
    counts.revision > 0
      ? counted(counts.revision, 'revision')
      : `${count(counts.documented)} documented`;
  return `${size}, ${shortDate(createdAt)}`;
}

class Library {
  /** Rises with each reading of storage. */
  version = $state(0);
  datasets = $state.raw<Dataset[]>([]);
  private stored = $state.raw<[string, StoredModel][]>([]);

  /** Imported, or added from the hub. */
  readonly folders = $derived(
    this.stored
      .filter(([id, { added }]) => added === true || id.startsWith('folder:'))
      .map(([value, record]): Choice => ({
        value,
        label: labelOf(record),
        detail: record.createdAt === undefined ? undefined : shortDate(record.createdAt),
      })),
  );
  readonly sources = $derived<Choice[]>([
    { value: 'starter', label: 'Python standard library' },
    ...this.datasets.map((dataset) => ({
      value: dataset.id,
      label: dataset.name,
      detail: describeDataset(dataset),
    })),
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
          detail: describeRun(run),
        })),
    ),
    ...this.folders,
  ]);

  sourceOf(value: string): Source {
    return value === 'starter'
      ? value
      : { dataset: value, name: this.datasets.find(({ id }) => id === value)?.name ?? value };
  }

  hasSource(value: string): boolean {
    return this.sources.some((source) => source.value === value);
  }

  datasetOf(source: Source): Dataset | undefined {
    return this.datasets.find(
      ({ id }) => typeof source === 'object' && 'dataset' in source && source.dataset === id,
    );
  }

  /** As it is called now, which may not be as an experiment has it. */
  nameOf(source: Source): string {
    return this.datasetOf(source)?.name ?? sourceName(source);
  }

  /** After this tab has changed what is stored. */
  changed(): Promise<void> {
    tellTabs();
    return this.refresh();
  }

  async refresh(): Promise<void> {
    await session.refresh();
    this.datasets = (await datasets.entries())
      .map(([, dataset]) => dataset)
      .sort((a, b) => b.createdAt - a.createdAt);
    this.stored = await models.entries();
    this.version++;
  }
}

export const library = new Library();
onChangeElsewhere(() => library.refresh());
