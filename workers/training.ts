// Estimates or runs one experiment. Each gets a new worker, and so a fresh device.
import './setup';
import { expose } from 'comlink';
import { Hub } from '../src/data/hub/client';
import type { BackendChoice } from '../src/engine/chooseBackend';
import { openChecked, reopenFor } from '../src/doctor/openChecked';
import type { DeviceInfo } from '../src/engine/device';
import type { Dataset } from '../src/storage/datasets';
import { Control } from '../src/training/control';
import { estimate, type Estimate } from '../src/training/estimate';
import type { Experiment } from '../src/training/experiment/schema';
import { TooLargeError } from '../src/training/memoryPlan';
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
  ): Promise<{ found: (Estimate & { device: DeviceInfo }) | undefined; tooLarge?: string }> {
    const device = await openChecked(backend);
    const client = new Hub(hub);
    try {
      const spec = await modelConfigOf(experiment, client);
      return { found: { device, ...(await estimate(experiment, spec, client, rows)) } };
    } catch (error) {
      if (error instanceof TooLargeError) return { found: undefined, tooLarge: error.message };
      throw error;
    }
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
    showWait: (what: string | undefined) => void,
  ): Promise<Run> {
    const earlier = await runs.get(id);
    await (earlier ? reopenFor(earlier) : openChecked(backend));
    return runExperiment(
      { ...(earlier ?? newRun(id, experiment)), replays },
      new Hub(hub, (what) => {
        showWait(what);
        return control.check();
      }),
      {
        control,
        show,
        showWait,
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
