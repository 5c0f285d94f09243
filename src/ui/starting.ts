// Starts runs and sweeps from the page.
import { uniqueName } from '../storage/names';
import { LONGEST_NAME, type Experiment } from '../training/experiment/schema';
import { expandSweep, experimentKey, isSweep, sweepOf } from '../training/experiment/sweep';
import type { Run } from '../training/run';
import { goTo } from './route.svelte';
import { session } from './session.svelte';

/** A name that no other run or sweep has. */
export function withOwnName(experiment: Experiment): Experiment {
  const taken = (session.runs ?? []).flatMap(({ experiment: { name, sweepPoint } }) => [
    name,
    sweepPoint?.name ?? name,
  ]);
  return { ...experiment, name: uniqueName(experiment.name, taken, LONGEST_NAME) };
}

/** The runs of a sweep so far, in the order of its grid. */
export function runsOfSweep(sweep: Experiment): Run[] {
  const key = experimentKey(sweep);
  return (session.runs ?? [])
    .filter(({ experiment }) => experiment.sweepPoint?.name === sweep.name)
    .filter(({ experiment }) => experimentKey(sweepOf(experiment)) === key)
    .sort((a, b) => (a.experiment.sweepPoint?.index ?? 0) - (b.experiment.sweepPoint?.index ?? 0));
}

/** Takes each unfinished point in turn, until one stops or fails. */
export async function trainSweep(
  sweep: Experiment,
  firstId: string = crypto.randomUUID(),
): Promise<void> {
  const ids = [firstId];
  for (const [index, point] of expandSweep(sweep).entries()) {
    const begun = runsOfSweep(sweep).find(
      ({ experiment }) => experiment.sweepPoint?.index === index,
    );
    if (begun?.status === 'finished') continue;
    const run = await session.train(
      begun?.id ?? ids.pop() ?? crypto.randomUUID(),
      begun?.experiment ?? point,
    );
    if (run?.status !== 'finished') return;
  }
}

export function startRun(wanted: Experiment): void {
  const id = crypto.randomUUID();
  const experiment = withOwnName(wanted);
  void (isSweep(experiment) ? trainSweep(experiment, id) : session.train(id, experiment));
  goTo(`runs/${id}`, isSweep(experiment) ? { view: 'sweep' } : {});
}
