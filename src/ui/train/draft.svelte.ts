// The experiment that the Train screen is editing, and what is wrong with it.
import { messageOf } from '../../errors';
import { checkExperiment, type Fault } from '../../training/experiment/faults';
import { kindOf, reservedNameFaults, resolveExperiment } from '../../training/experiment/resolve';
import type { Experiment } from '../../training/experiment/schema';
import { expandSweep } from '../../training/experiment/sweep';
import { kept } from '../kept.svelte';
import { library } from '../library.svelte';
import { session } from '../session.svelte';
import { withOwnName } from '../starting';

/** `link` is the last clone or data set that the form was filled from. */
export const form = kept('train', {
  draft: resolveExperiment('quickstart'),
  preset: 'quickstart',
  link: '',
});

export function fill(experiment: Experiment, preset = '', link = ''): void {
  Object.assign(form, { draft: { ...experiment, sweepPoint: null }, preset, link });
}

/** Keeps the form's edits if it was filled from this link already. Returns what is missing, if anything is. */
export function follow({
  clone,
  data,
}: Partial<Record<string, string>>): 'run' | 'data set' | undefined {
  const link = clone ?? data;
  const original = session.runs?.find(({ id }) => id === clone)?.experiment;
  if (clone !== undefined && !original) return 'run';
  if (data !== undefined && !library.hasSource(data)) return 'data set';
  if (link === undefined || link === form.link) return undefined;
  if (original) fill(withOwnName({ ...original, name: `${original.name} copy` }), '', link);
  else
    fill(
      resolveExperiment({ preset: 'finetune', data: { source: library.sourceOf(link) } }),
      'finetune',
      link,
    );
  return undefined;
}

function sourceFaults({ data: { source } }: Experiment): Fault[] {
  if (typeof source === 'string' || 'hub' in source) return [];
  const fault = (message: string) => [{ path: ['data', 'source'], message }];
  if ('paths' in source)
    return fault('a page cannot read paths. Import the files under Data, and choose them here');
  const dataset = library.datasetOf(source);
  // A clone needs no data set if its stage of data is reused.
  if (!dataset || dataset.counts.documented > 0) return [];
  return fault(
    dataset.counts.revision > 0
      ? 'a history has no docstrings to learn from. Choose other data, and give the history as the source of an encoder with the objective revisions'
      : 'has no documented function to learn from',
  );
}

/** `points` holds the experiment of each run, and is empty while there is a fault. */
export function checkDraft(): { experiment?: Experiment; points: Experiment[]; faults: Fault[] } {
  const whole = $state.snapshot(form.draft);
  const { experiment, faults } = checkExperiment(whole, kindOf(whole));
  if (experiment) faults.push(...reservedNameFaults(experiment), ...sourceFaults(experiment));
  if (!experiment || faults.length > 0) return { points: [], faults };
  try {
    return { experiment, points: expandSweep(experiment), faults };
  } catch (error) {
    return { points: [], faults: [{ path: ['sweep'], message: messageOf(error) }] };
  }
}
