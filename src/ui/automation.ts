// What the command line asks of the page. It trains through the same session as the buttons do.
// Large inputs arrive through a file input, and large results leave as downloads.

import type { BenchRequest } from '../bench/results';

import { chunksOf, streamOf } from '../data/sources/bytes';

import { onNotice } from '../doctor/notices';
import { listChecks, rememberChecks } from '../doctor/rememberedChecks';
import type { ProfileRequest } from '../doctor/report';

import { fileOf } from '../storage/files';
import { experimentKey } from '../training/experiment/sweep';
import { curveRows, type CurveRow } from '../training/report/curves';
import { listRuns, runs, trainedName, type Run, type RunModel } from '../training/run';
import { byName, chooseRun } from '../training/runNames';
import type { ExportOptions } from '../training/transfer/modelArchive';

import { runBench } from './bench/runBench';
import { download, pickedFrom } from './files';
import { describeProgress } from './format';
import { session } from './session.svelte';
import { settings } from './settings.svelte';
import { inWorker } from './workers';

declare global {
  interface Window {
    /** Provided by the command line. */
    showProgress(line: string): void;
    showWarning(line: string): void;
    showCurves(run: string, rows: CurveRow[]): Promise<void>;
    lab: Automation;
  }
}

const input = Object.assign(document.createElement('input'), {
  type: 'file',
  multiple: true,
  hidden: true,
  id: 'automation',
});
const given = () => pickedFrom(input.files ?? []);

export interface ExportRequest extends ExportOptions {
  run?: string;
  model?: string;
  encoder?: string;
}

function chooseModel({ models }: Run, { model, encoder }: ExportRequest): RunModel | undefined {
  const wanted = model ?? encoder;
  if (wanted === undefined) return undefined;
  const offered = models.filter(({ decoder }) => model !== undefined || !decoder);
  // Arms are listed after the encoders that they start from.
  const chosen = offered.findLast(({ name }) => name === wanted);
  if (chosen) return chosen;
  const names = [...new Set(offered.map(({ name }) => name))].join(', ') || 'none';
  throw new Error(
    `The run has no ${model === undefined ? 'encoder' : 'model'} "${wanted}". It has: ${names}.`,
  );
}

/** The least time between two showings of a run's curves. */
const CURVES_EVERY_MILLISECONDS = 2000;

const automation = {
  configure(changes: Partial<typeof settings>): void {
    Object.assign(settings, changes);
  },
  importItems: (name: string) => inWorker('data', (api) => api.importItems(name, given()[0].file)),
  async importModel(label: string): Promise<string> {
    const picked = given().map(({ file }) => ({ path: `${label}/${file.name}`, file }));
    const { model } = await inWorker('archive', (api) => api.importFiles(picked));
    if (!model) throw new Error(`${label} holds no trained model.`);
    return model;
  },
  /** Goes on with the run of this experiment, if there is one. Resolves to its name. */
  async run({ experiment, replays }: Pick<Run, 'experiment' | 'replays'>): Promise<string> {
    const earlier = await listRuns();
    const same = earlier.find(
      (other) =>
        experimentKey(other.experiment) === experimentKey(experiment) &&
        // A replay that is about to be refused must not fail a finished run.
        !(
          replays &&
          other.report &&
          JSON.stringify(other.report.hashes) !== JSON.stringify(replays)
        ) &&
        ['auto', other.device.backend].includes(settings.backend),
    );
    const id = same?.id ?? crypto.randomUUID();
    if (same) await runs.put(id, { ...same, experiment });
    const nameOf = (run: Run) =>
      [...byName([...earlier.filter((other) => other.id !== id), run])].filter(
        ([, other]) => other.id === id,
      )[0][0];
    let shownAt = 0;
    const onChange = (shown: Run) => {
      window.showProgress(describeProgress(shown));
      if (Date.now() - shownAt < CURVES_EVERY_MILLISECONDS) return;
      shownAt = Date.now();
      void window.showCurves(nameOf(shown), curveRows(shown));
    };
    const run = await session.train(id, experiment, { onChange, replays });
    if (run) await window.showCurves(nameOf(run), curveRows(run));
    if (run?.status !== 'finished')
      throw new Error(run?.error ?? session.error ?? 'The run was stopped.');
    return nameOf(run);
  },
  listCurves: async () =>
    [...byName(await listRuns())].map(([name, run]): [string, CurveRow[]] => [
      name,
      curveRows(run),
    ]),
  finishedRuns: async () =>
    [...byName(await listRuns())].flatMap(([name, { report }]) => (report ? name : [])),
  async reportOf(name: string) {
    const { report } = chooseRun(await listRuns(), name);
    if (!report) throw new Error(`The run ${name} has no report.`);
    return report;
  },
  async downloadRows(name: string): Promise<void> {
    const rows = fileOf(chooseRun(await listRuns(), name), 'rows');
    download('rows', await new Response(streamOf(chunksOf(rows))).blob());
  },
  async downloadExport(request: ExportRequest): Promise<void> {
    const run = chooseRun(await listRuns(), request.run);
    const chosen = chooseModel(run, request);
    download(
      'export',
      await inWorker('archive', (api) =>
        chosen
          ? api.exportModel(trainedName(run, chosen), settings.hub, request)
          : api.exportRun(run),
      ),
    );
  },
  bench: (request: BenchRequest) =>
    runBench(request, (_, doing) => {
      window.showProgress(`Timing ${doing}`);
    }),
  rememberChecks,
  listChecks,
  diagnose: () => inWorker('doctor', (api) => api.diagnose()),
  profile: (request: ProfileRequest) => inWorker('doctor', (api) => api.profile(request)),
};

export type Automation = typeof automation;

onNotice(({ text }) => window.showWarning(text));
document.body.append(input);
window.lab = automation;
