// The lab beside the strongest peers, at real sizes: a test for each case. Unlike `bench`, it needs
// Python and llama.cpp, and libraries that the app does not ship. See docs/performance.md.
import { expect, test } from 'playwright/test';
import { compareChecks, compareTexts, sharedText } from '../../src/bench/agreement';
import { batchOf, nameOf, SIZES } from '../../src/bench/cases';
import {
  LLAMA_CONFIG,
  llamaBatch,
  llamaSpec,
  LORA,
  LORA_LEARNING_RATE,
  withLora,
} from '../../src/bench/comparison/specs';
import { benchTable, casesOf } from '../../src/bench/results';
import { messageOf } from '../../src/errors';
import { roberta } from '../../src/model/roberta';
import { openPage } from './browser';
import { timeLlamaServer } from './llamaServer';
import { convert, MODEL_FOLDER, MODEL_NAME, pretrained } from './models';
import { timePyTorch } from './python';
import { attachTable, expectComparison, listed } from './rows';

const BACKENDS = listed('BACKENDS', ['wasm']);
const SECONDS = Number(process.env.TIMING ?? 4);
const NEW_TOKENS = 16;
/** On WASM, the block-quantised variants took over three times as long as fp32 for one function. */
const ONNX_VARIANTS = { wasm: ['int8', 'fp32'], webgpu: ['q8f16', 'fp16'] };
/** How many prompts a peer has in hand. Transformers.js pads them, which a CPU pays for. */
const rowsOf = (backend, subject) =>
  Number(process.env.ROWS ?? (backend === 'wasm' && subject === 'transformers.js' ? 4 : 16));

let page;
let machine;
test.beforeAll(async () => {
  page = await openPage(MODEL_FOLDER);
  machine = await page.call('machine');
});
test.afterAll(() => page?.close());

/** Times the lab and then each peer, which counts only if it did the same work. */
async function compare(timeLab, peers) {
  const { title } = test.info();
  const wanted = peers.filter(({ subject }) => listed('PEERS', [subject]).includes(subject));
  const ours = { case: title, subject: 'lab', ...(await timeLab()) };
  const report = { ...machine, results: [ours], notFinished: [] };
  for (const { subject, variant, time } of wanted) {
    try {
      const result = await time();
      const difference = ours.texts
        ? compareTexts(result.texts, ours.texts)
        : compareChecks(result.checks, ours.checks);
      if (difference)
        throw new Error(`${difference}, at ${result.perSecond.toPrecision(3)} runs/s`);
      report.results.push({ case: title, subject, ...result });
    } catch (error) {
      const reason = messageOf(error).split('\n')[0];
      report.notFinished.push({
        case: title,
        subject: [subject, variant].join(' ').trim(),
        reason,
      });
    }
  }
  await attachTable(benchTable(report));
  if (ours.texts) await attachSharedText(report.results);
  if (process.env.VERBOSE) console.error(JSON.stringify(report));
  expect(report.notFinished).toEqual([]);
  expectComparison(report);
}

const attachSharedText = ([ours, ...peers]) =>
  attachTable({
    title: "The share of the lab's text that each peer wrote",
    header: ['Case', 'Subject', 'Precision', 'Shared'],
    rows: peers.map((peer) => [
      peer.case,
      peer.subject,
      peer.precision,
      `${Math.round(100 * sharedText(peer.texts, ours.texts))}%`,
    ]),
    figures: true,
  });

/** On the CPU beside WASM, and on CUDA in both precisions beside WebGPU. */
function pyTorch(backend, spec, job) {
  const device = backend === 'wasm' ? 'cpu' : 'cuda';
  const { threads } = machine;
  return (device === 'cuda' ? [false, true] : [false]).map((half) => ({
    subject: 'pytorch',
    variant: half ? 'f16' : 'f32',
    time: () => timePyTorch(spec, { ...job, device, half, threads, seconds: SECONDS }),
  }));
}

async function compareWriters(backend, count) {
  const { functions } = await pretrained();
  const prompts = functions[count];
  const jobOf = (subject) => ({
    backend,
    model: page.model,
    prompts,
    // A GPU compiles for the shapes that it meets. A CPU has only its code to warm, and runs are long there.
    warmUp: [...functions.short, ...(backend === 'webgpu' ? prompts : [])],
    newTokens: NEW_TOKENS,
    rows: Math.min(prompts.length, rowsOf(backend, subject)),
  });
  const inBrowser = (subject, variant) =>
    page.call('write', subject, jobOf(subject), SECONDS, variant);
  const reading = (format, time) => async () => {
    await convert(format);
    return time();
  };
  await compare(
    () => inBrowser('lab'),
    [
      { subject: 'wllama', time: reading('gguf', () => inBrowser('wllama')) },
      ...listed('ONNX', ONNX_VARIANTS[backend]).map((variant) => ({
        subject: 'transformers.js',
        variant,
        time: reading(variant, () => inBrowser('transformers.js', variant)),
      })),
      {
        subject: 'llama.cpp',
        time: reading('gguf', () =>
          timeLlamaServer(MODEL_FOLDER, jobOf('llama.cpp'), machine.threads, SECONDS),
        ),
      },
    ],
  );
}

for (const backend of BACKENDS) {
  for (const count of ['many', 'one'])
    test(`${backend}/${MODEL_NAME}/write-${count}`, () => compareWriters(backend, count));

  test(`${backend}/${MODEL_NAME}/lora`, async () => {
    const { saved, functions } = await pretrained();
    const { batch } = functions;
    await compare(
      () => page.call('trainLora', { backend, model: page.model, batch }, SECONDS),
      pyTorch(backend, withLora(saved), {
        base: MODEL_FOLDER,
        lora: LORA,
        learningRate: LORA_LEARNING_RATE,
        batch,
      }),
    );
  });
}

if (BACKENDS.includes('webgpu')) {
  test('webgpu/llama/training', () =>
    compare(
      () => page.call('trainLlama', 'webgpu', SECONDS),
      [
        ...[false, true].map((mixed) => ({
          subject: 'webgpu-llm',
          variant: mixed ? 'f16' : 'f32',
          time: () => page.call('trainWebgpuLlm', mixed, SECONDS),
        })),
        ...pyTorch('webgpu', llamaSpec(), { config: LLAMA_CONFIG, batch: llamaBatch() }),
      ],
    ));
}

const tasks = ['training', 'training-real-lengths'];
for (const bench of casesOf({ backends: BACKENDS, sizes: listed('SIZES'), tasks })) {
  test(nameOf(bench), () => {
    const { architecture } = SIZES[bench.size];
    const job = { config: roberta.writeConfig(architecture), batch: batchOf(bench) };
    return compare(
      () => page.call('measure', 'lab', bench, process.env.PRECISION ?? 'auto', SECONDS),
      pyTorch(bench.backend, { family: roberta, architecture }, job),
    );
  });
}
