// Imports what a person has chosen. A table waits until its columns have been confirmed.
import { proxy } from 'comlink';
import type { Picked } from '../../../workers/setup';
import type { Language } from '../../data/languages';
import { ROLES, type ColumnMap } from '../../data/sources/columns';
import type { TablePreview } from '../../data/sources/preview';
import type { ReadOptions } from '../../data/sources/read';
import { count, counted } from '../format';
import { jobs } from '../jobs.svelte';
import { kept } from '../kept.svelte';
import { library } from '../library.svelte';
import { linkTo, route } from '../route.svelte';
import { inWorker } from '../workers';

export const choices = kept('import', { exclude: '' });

function nameOf(picked: readonly Picked[], history: boolean): string {
  const tops = picked.map(({ path }) => path.split('/')[0]);
  return `${tops[0]}${tops.some((top) => top !== tops[0]) ? ' and others' : ''}${history ? ' (history)' : ''}`;
}

function importNow(picked: Picked[], given: ReadOptions): Promise<void> {
  const name = nameOf(picked, !!given.history);
  const options = { ...given, exclude: choices.exclude.split(/\s+/).filter(Boolean) };
  return jobs.run(
    { kind: 'import', title: `Importing ${name}`, link: linkTo('data') },
    async (job) => {
      const show = (rows: number) => job.show(`${count(rows)} rows so far`);
      const dataset = await inWorker(
        'data',
        (api) => api.importPicked(name, picked, options, proxy(show)),
        job.signal,
      );
      await library.changed();
      job.link = linkTo(`data/${dataset.id}`);
      if (route.screen === 'data') location.hash = job.link;
      const { counts } = dataset;
      return `${counted(counts.function + counts.state + counts.revision, 'row')} in "${dataset.name}".`;
    },
  );
}

class Importing {
  /** Each table begins with roles of its own. */
  table = $state.raw<{ picked: Picked[]; preview: TablePreview }>();
  roles = $state.raw<ColumnMap>({});
  language = $state<Language>('python');

  async take(picked: Picked[], history = false): Promise<void> {
    this.table = undefined;
    // A table that cannot be previewed cannot be imported either, and the import says why.
    const preview = history
      ? undefined
      : await inWorker('data', (api) => api.previewTable(picked)).catch(() => undefined);
    if (!preview) return importNow(picked, { history });
    this.table = { picked, preview };
    this.roles = preview.roles;
    this.language = 'python';
  }

  confirm(): void {
    if (!this.table) return;
    const { picked, preview } = this.table;
    // Roles that were left as they were are worked out for each file, as other files may differ.
    const changed = ROLES.filter((role) => this.roles[role] !== preview.roles[role]);
    const columns = Object.fromEntries(changed.map((role) => [role, this.roles[role] ?? '']));
    this.table = undefined;
    void importNow(picked, { columns, language: this.language });
  }
}

export const importing = new Importing();
