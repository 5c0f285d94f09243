// Starts the workers that do the page's computing.
import { wrap, type Remote } from 'comlink';
import type { ArchiveWorker } from '../../workers/archive';
import type { BenchWorker } from '../../workers/bench';
import type { DataWorker } from '../../workers/data';
import type { DoctorWorker } from '../../workers/doctor';
import type { MapWorker } from '../../workers/map';
import type { TrainingWorker } from '../../workers/training';
import type { WritingWorker } from '../../workers/writing';

interface Apis {
  archive: ArchiveWorker;
  bench: BenchWorker;
  data: DataWorker;
  doctor: DoctorWorker;
  map: MapWorker;
  training: TrainingWorker;
  writing: WritingWorker;
}

const STARTERS: Record<keyof Apis, () => Worker> = {
  archive: () =>
    new Worker(new URL('../../workers/archive.ts', import.meta.url), { type: 'module' }),
  bench: () => new Worker(new URL('../../workers/bench.ts', import.meta.url), { type: 'module' }),
  data: () => new Worker(new URL('../../workers/data.ts', import.meta.url), { type: 'module' }),
  doctor: () => new Worker(new URL('../../workers/doctor.ts', import.meta.url), { type: 'module' }),
  map: () => new Worker(new URL('../../workers/map.ts', import.meta.url), { type: 'module' }),
  training: () =>
    new Worker(new URL('../../workers/training.ts', import.meta.url), { type: 'module' }),
  writing: () =>
    new Worker(new URL('../../workers/writing.ts', import.meta.url), { type: 'module' }),
};

export const isCancellation = (error: unknown): boolean =>
  error instanceof DOMException && error.name === 'AbortError';

export interface Running<Kind extends keyof Apis> {
  /** Rejects if the worker fails or is ended before `work` is done. */
  call<Result>(work: (api: Remote<Apis[Kind]>) => Promise<Result>): Promise<Result>;
  end(): void;
}

export function startWorker<Kind extends keyof Apis>(kind: Kind): Running<Kind> {
  const worker = STARTERS[kind]();
  const api = wrap<Apis[Kind]>(worker);
  let fail: (error: Error) => void;
  const failure = new Promise<never>((_, reject) => (fail = reject));
  failure.catch(() => undefined);
  worker.onerror = ({ message }) => {
    fail(new Error(`A worker failed${message ? `: ${message}` : ' to start. Reload the page'}.`));
  };
  return {
    call: (work) => Promise.race([work(api), failure]),
    end() {
      worker.terminate();
      fail(new DOMException('Cancelled.', 'AbortError'));
    },
  };
}

/** Does one job in a worker of its own. Aborting ends the worker. */
export async function inWorker<Kind extends keyof Apis, Result>(
  kind: Kind,
  work: (api: Remote<Apis[Kind]>) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  signal?.throwIfAborted();
  const worker = startWorker(kind);
  signal?.addEventListener('abort', () => {
    worker.end();
  });
  try {
    return await worker.call(work);
  } finally {
    worker.end();
  }
}
