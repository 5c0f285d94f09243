// What the command line asks of the page. It trains through the same session as the buttons do.
// Large inputs arrive through a file input, and large results leave as downloads.
import { proxy } from 'comlink';
import type { BenchRequest } from '../bench/results';
import type { Source } from '../data/source';
import { chunksOf, streamOf } from '../data/sources/bytes';
import type { Decoding } from '../decoding/settings';
import { fileOf } from '../storage/files';
import type { Experiment } from '../training/experiment/schema';
import { listRuns, type Run } from '../training/run';
import type { ExportOptions } from '../training/transfer/modelArchive';
import type { Candidate } from '../writing/writer';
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

const showDownload = () => proxy((doing: string) => Promise.resolve(window.showProgress(doing)));

async function latestRun(): Promise<Run> {
  const run = (await listRuns()).at(0);
  if (!run) throw new Error('There is no run in that folder.');
  return run;
}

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
  async run(experiment: Experiment) {
    const last = (await listRuns()).at(0);
    const same =
      last &&
      JSON.stringify(last.experiment) === JSON.stringify(experiment) &&
      ['auto', last.device.backend].includes(settings.backend);
    const run = await session.train(same ? last.id : crypto.randomUUID(), experiment, (shown) => {
      window.showProgress(describeProgress(shown));
    });
    if (!run?.report || run.status !== 'finished')
      throw new Error(run?.error ?? session.error ?? 'The run was stopped.');
    return run.report;
  },
  async downloadRows(): Promise<void> {
    download(
      'rows',
      await new Response(streamOf(chunksOf(fileOf(await latestRun(), 'rows')))).blob(),
    );
  },
  async downloadExport({ model, ...options }: ExportOptions & { model?: string }): Promise<void> {
    const run = await latestRun();
    const chosen = run.models.find(({ name }) => name === model);
    if (model !== undefined && !chosen)
      throw new Error(
        `The run has no model "${model}". It has: ${run.models.map(({ name }) => name).join(', ')}.`,
      );
    download(
      'export',
      await inWorker('archive', (api) =>
        chosen
          ? api.exportModel(`stage:${chosen.stage}`, settings.hub, run.experiment.decoding, options)
          : api.exportRun(run),
      ),
    );
  },
  evaluate: ({
    model,
    source,
    decoding,
  }: {
    model: string;
    source: Source;
    decoding: Partial<Decoding>;
  }) =>
    inWorker('writing', async (api) => {
      const { backend, adapter } = await api.open(settings.backend, settings.hub, showDownload());
      const show = (done: number, total: number) => {
        window.showProgress(`Beam search: ${done} of ${total} functions`);
      };
      return { backend, adapter, ...(await api.evaluate(model, source, decoding, proxy(show))) };
    }),
  bench: (request: BenchRequest) =>
    runBench(request, (_, doing) => {
      window.showProgress(`Timing ${doing}`);
    }),
  /** Reads a JSON list of functions, and downloads one of their summaries. */
  async downloadSummaries(model: string): Promise<void> {
    const codes = JSON.parse(await given()[0].file.text()) as string[];
    const texts: string[] = [];
    const collect = (batch: Candidate[]) => {
      window.showProgress(
        `Beam search: ${texts.push(...batch.map(({ text }) => text))} of ${codes.length} functions`,
      );
    };
    await inWorker('writing', async (api) => {
      await api.open(settings.backend, settings.hub, showDownload());
      await api.writeAll(model, codes, proxy(collect));
    });
    download('summaries', JSON.stringify(texts));
  },
};

export type Automation = typeof automation;

document.body.append(input);
window.lab = automation;
