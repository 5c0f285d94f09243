// What fits in WASM's heap. It never shrinks, so the tests go from the least memory to the most.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pairsOf } from '../../src/data/pairs';
import { fromBytes } from '../../src/data/sources/bytes';
import { device } from '../../src/engine/device';
import { sizeOfShape } from '../../src/engine/parameter';
import { readConfig } from '../../src/model/files/config';
import { openModel } from '../../src/model/files/open';
import { ModelLoader } from '../../src/model/loader';
import { planAdapter } from '../../src/model/lora';
import { buildModel } from '../../src/model/spec';
import { QWEN_CODER_1_5B } from '../../src/model/testing/published';
import { loadWeights } from '../../src/model/weights';
import { bytesOf, read } from '../../src/testing/sources';
import { resolveExperiment } from '../../src/training/experiment/resolve';
import { planMemory } from '../../src/training/memoryPlan';
import { generationObjective, meanLoss } from '../../src/training/objectives/generation';
import { FIRST_LOSS_SCALE, Trainer } from '../../src/training/trainer';
import { Writer } from '../../src/writing/writer';
import { folderAt, recorded } from './records';

const folder = folderAt(recorded('families').large);
const gigabytes = () => (device().allocatedBytes() / 1e9).toFixed(2);

async function smolLm(sourceTokens) {
  const saved = await openModel({ folder, base: folder });
  const rows = await read({
    'valid.jsonl.gz': readFileSync(
      `${process.env.SHARED_DATA ?? '../shared/data'}/codexglue-valid.jsonl.gz`,
    ),
  });
  const examples = pairsOf(rows, 'first-paragraph').map(({ code, summary }) => ({
    source: saved.tokenizer.encodeSource(code, sourceTokens),
    target: saved.tokenizer.encodeTarget(summary, 64),
  }));
  return { saved, examples };
}

test('SmolLM2-360M in 8 bits fine-tunes in under 1.5 GB, on its longest rows', async () => {
  const experiment = resolveExperiment({
    preset: 'pretrained',
    data: { sourceTokens: 256, targetTokens: 64 },
  });
  const { saved, examples } = await smolLm(256);
  const spec = { ...saved, adapter: planAdapter(saved, experiment.model.lora, []), baseBits: 8 };
  const { memoryPlan } = await planMemory(spec, experiment);
  const model = buildModel(spec);
  await loadWeights(model.parameters, saved.weights, 1);
  const tokensOf = ({ source, target }) => source.length + target.length;
  const train = examples.toSorted((a, b) => tokensOf(b) - tokensOf(a)).slice(0, 2);
  const [phase] = experiment.schedule;
  const objective = generationObjective(model, { train, validation: [] }, phase);
  const trainer = new Trainer(model.parameters, objective, { ...phase, epochs: 3 }, memoryPlan, 1);
  const losses = [];
  for (const step of [0, 1])
    losses.push((await (await trainer.step(step, { ...FIRST_LOSS_SCALE })).result).loss);
  console.info(`Losses ${losses.join(', ')}, in a heap of ${gigabytes()} GB`);
  model.parameters.free();
  expect(losses[1]).toBeLessThan(losses[0]);
  expect(device().allocatedBytes()).toBeLessThan(1.5e9);
});

test("in 8 bits, SmolLM2-360M's loss on the validation rows is within 1% of f32's", async () => {
  const { saved, examples } = await smolLm(128);
  const memoryPlan = { half: false, checkpointing: false, microBatchTokens: 1024 };
  const losses = {};
  for (const baseBits of [8, 32]) {
    const model = buildModel({ ...saved, baseBits });
    await loadWeights(model.parameters, saved.weights);
    losses[baseBits] = await meanLoss(model, examples, memoryPlan, async () => {});
    model.parameters.free();
  }
  console.info(`Loss on ${examples.length} rows, by bits: ${JSON.stringify(losses)}`);
  expect(examples).toHaveLength(120);
  expect(Math.abs(losses[8] / losses[32] - 1)).toBeLessThan(0.01);
});

test("in 8 bits, SmolLM2-360M's LoRA gradient is close to f32's", async () => {
  const { saved, examples } = await smolLm(128);
  const { model: settings, schedule } = resolveExperiment({ preset: 'pretrained' });
  const adapter = planAdapter(saved, settings.lora, []);
  const step = { half: false, checkpointing: true, microBatchTokens: 256, seed: 1, lossScale: 1 };
  const gradients = {};
  for (const baseBits of [8, 32]) {
    const model = buildModel({ ...saved, adapter, baseBits });
    const { parameters } = model;
    await loadWeights(parameters, saved.weights, 1);
    const objective = generationObjective(model, { train: examples, validation: [] }, schedule[0]);
    await Promise.all(objective.forwardBackward([0, 1], step).losses);
    const names = parameters.trainable.flatMap((parameter) => parameter.names);
    gradients[baseBits] = await Promise.all(names.map((name) => parameters.read(name, 'gradient')));
    parameters.free();
  }
  const dot = (a, b) =>
    gradients[a].reduce(
      (total, values, tensor) =>
        values.reduce((sum, x, i) => sum + x * gradients[b][tensor][i], total),
      0,
    );
  const cosine = dot(8, 32) / Math.sqrt(dot(8, 8) * dot(32, 32));
  const ratio = Math.sqrt(dot(8, 8) / dot(32, 32));
  console.info(`The gradients' cosine is ${cosine}, and their norms' ratio ${ratio}`);
  expect(cosine).toBeGreaterThan(0.98);
  expect(ratio).toBeCloseTo(1, 1);
});

/** A bf16 safetensors file whose bytes are made up as they are read: random signs and mantissas, near 0.02. */
function randomWeights(parameters) {
  let end = 0;
  const entries = parameters.names.map((name) => {
    const shape = parameters.shapeOf(name);
    return [name, { dtype: 'BF16', shape, data_offsets: [end, (end += 2 * sizeOfShape(shape))] }];
  });
  const json = bytesOf(JSON.stringify(Object.fromEntries(entries)));
  const header = Uint8Array.of(
    ...new Uint8Array(BigUint64Array.of(BigInt(json.length)).buffer),
    ...json,
  );
  return {
    size: header.length + end,
    chunkHashes: ['random'],
    async read(start, stop) {
      if (start < header.length) return header.slice(start, stop);
      const values = new Uint16Array((stop - start) / 2);
      for (let i = 0, state = start; i < values.length; i++) {
        state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
        values[i] = 0x3c80 | ((state >>> 16) & 0x807f);
      }
      return new Uint8Array(values.buffer);
    },
  };
}

test("a random model of Qwen2.5-Coder-1.5B's shape writes text within the heap", async () => {
  const own = {
    'config.json': fromBytes(bytesOf(JSON.stringify(QWEN_CODER_1_5B))),
    'model.safetensors': randomWeights(buildModel(readConfig(QWEN_CODER_1_5B)).parameters),
  };
  // It borrows SmolLM2's tokenizer, which spells a third of its ids.
  const qwen = { label: 'qwen', file: async (name) => own[name] ?? folder.file(name) };
  const writer = await Writer.open({ folder: qwen, base: qwen }, new ModelLoader());
  const { value } = await writer
    .writeAll(['def add(a, b):\n    return a + b'], { ...writer.decoding, maxTokens: 16 })
    .next();
  console.info(
    `${writer.model.parameters.count} parameters wrote "${value[0].text}", in a heap of ${gigabytes()} GB`,
  );
  expect(writer.model.parameters.count).toBe(1_543_714_304);
  expect(value[0].text).toMatch(/\w/);
});
