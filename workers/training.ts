// Estimates or runs one experiment. Each gets a new worker, and so a fresh device.
import './setup';
import { expose } from 'comlink';
import { Hub } from '../src/data/hub/client';
import type { BackendChoice } from '../src/engine/chooseBackend';
import { openChecked, reopenFor } from '../src/doctor/openChecked';
import type { Dataset } from '../src/storage/datasets';
import { Control } from '../src/training/control';
import { estimate } from '../src/training/estimate';
import type { Experiment } from '../src/training/experiment/schema';
import { runs, type Run } from '../src/training/run';
import { newRun, runExperiment } from '../src/training/runExperiment';
import { modelConfigOf } from '../src/training/modelConfig';
import { planFineTuning } from '../src/writing/fineTuning';

export interface RunRequest {
  /** Of a run to resume, or for the new one. */
  id: string;
  experiment: Experiment;
  replays?: Run['replays'];
  backend: BackendChoice;
  hub: string;
  checkpointSeconds: number;
}

const control = new Control();

const api = {
  async estimate(
    { experiment, backend, hub }: Pick<RunRequest, 'experiment' | 'backend' | 'hub'>,
    rows?: number,
  ) {
    const device = await openChecked(backend);
    return {
      device,
      ...(await estimate(experiment, await modelConfigOf(experiment, new Hub(hub)), rows)),
    };
  },
  async planFineTuning(
    dataset: Dataset,
    model: string,
    minutes: number,
    { backend, hub }: Pick<RunRequest, 'backend' | 'hub'>,
  ) {
    await openChecked(backend);
    return planFineTuning(dataset, model, minutes, new Hub(hub));
  },
  async run(
    { id, experiment, replays, backend, hub, checkpointSeconds }: RunRequest,
    show: (run: Run) => void,
  ): Promise<Run> {
    const earlier = await runs.get(id);
    await (earlier ? reopenFor(earlier) : openChecked(backend));
    return runExperiment(
      { ...(earlier ?? newRun(id, experiment)), replays },
      new Hub(hub, () => control.check()),
      {
        control,
        show,
        checkpointSeconds,
      },
    );
  },
  command(action: 'pause' | 'resume' | 'stop'): void {
    control[action]();
  },
};

export type TrainingWorker = typeof api;
expose(api);
