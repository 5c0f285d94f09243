import { expect, test, vi } from 'vitest';
import { beamSearch } from '../decoding/beamSearch';
import { device } from '../engine/device';
import { download, scoped } from '../engine/matrix';
import { AdamW } from '../engine/optimizers/adamw';
import { Pass } from '../engine/pass';
import { expectClose } from '../engine/testing/compare';
import { readConfig } from './files/config';
import { openModel } from './files/open';
import { tensorsOf } from './files/write';
import { bitsForInference, ModelLoader } from './loader';
import { planAdapter } from './lora';
import { loraSchema } from './loraSettings';
import { buildModel, resized } from './spec';
import { TINY } from './testing/fixtures';
import { backpropagate, folderOf, gradientsOf, logitsOf } from './testing/models';
import { QWEN_CODER_1_5B } from './testing/published';

const BASES = Object.fromEntries(
  Object.entries(TINY).map(([name, { files }]) => [name, folderOf(files)]),
);
const open = (name, adapter) =>
  openModel({
    base: BASES[name],
    folder: adapter ? folderOf(TINY[name].lora[adapter]) : BASES[name],
  });

async function adapted(name, settings = {}, sizes = {}) {
  const saved = resized(await open(name), sizes);
  const spec = {
    ...saved,
    adapter: planAdapter(saved, loraSchema.parse({ rank: 2, ...settings }), saved.newModules),
    baseBits: settings.baseBits ?? 32,
  };
  const model = buildModel(spec);
  model.parameters.initialize(1);
  return { model, spec };
}

test('only the adapters have optimiser state, and a checkpoint holds nothing else', async () => {
  const { model, spec } = await adapted('smollm2', {
    layers: 1,
    projections: ['q_proj', 'mlp.down_proj'],
  });
  const names = ['self_attn.q_proj', 'mlp.down_proj'].flatMap((module) =>
    ['A', 'B'].map((side) => `model.layers.1.${module}.lora_${side}.weight`),
  );
  expect([...tensorsOf(model.parameters, spec).keys()]).toEqual(
    names.map((name) => `base_model.model.${name}`),
  );
  expect([...new AdamW(model.parameters, 0).state().keys()]).toEqual(
    names.flatMap((name) => [`${name}/mean`, `${name}/square`]),
  );
  expect(() => model.head.weight.gradient).toThrow(/frozen/);
});

test.each([
  [{ projections: ['query'] }, /"query", which this model lacks. It has: q_proj, k_proj/],
  [{ layers: [0, 2] }, /layer 2, and the last is 1/],
])('%j is refused with what the model has', (settings, reason) =>
  expect(adapted('qwen3', settings)).rejects.toThrow(reason),
);

test.each([
  ['smollm2', 0, [3, 4, 5]],
  ['smollm2', 2, [1, 2, 3, 4, 5]],
])('with six layers of %s, unfreezing %i trains the layers %j', async (name, top, layers) => {
  const { model } = await adapted(name, {}, { decoderLayers: 6 });
  model.parameters.unfreezeTopLayers(top);
  await backpropagate(model, TINY[name].examples);
  const moved = Object.entries(await gradientsOf(model)).filter(([, gradient]) =>
    gradient.some((value) => value !== 0),
  );
  expect([...new Set(moved.map(([tensor]) => Number(/\d+/.exec(tensor)[0])))]).toEqual(layers);
});

test.each(['qwen3', 't5'])(
  'with dropout, checkpointing changes no gradient of %s',
  async (name) => {
    const gradients = [];
    for (const checkpointing of [false, true]) {
      const { model } = await adapted(name, { dropout: 0.2 }, { dropout: 0.1 });
      await backpropagate(model, TINY[name].examples, { seed: 5, checkpointing });
      gradients.push(Object.values(await gradientsOf(model)).flatMap((values) => [...values]));
    }
    expectClose(gradients[1], gradients[0]);
  },
);

test.each([
  [16, 0.02],
  [8, 0.03],
  [4, 0.4],
])('a base in %i bits gives logits within %d of f32', async (baseBits, tolerance) => {
  const logits = [];
  for (const bits of [baseBits, 32]) {
    const { model } = await adapted(
      'smollm2',
      { baseBits: bits },
      { width: 32, headDim: 8, feedForward: 64 },
    );
    logits.push(await logitsOf(model, TINY.smollm2.examples));
  }
  expect(logits[0]).not.toEqual(logits[1]);
  expectClose(logits[0], logits[1], tolerance);
});

test.each(['qwen3', 'flan-t5'])('long beams of %s score as teacher forcing does', async (name) => {
  const { model } = await adapted(name);
  const sources = TINY[name].examples.slice(0, 2).map(({ source }) => source);
  const settings = {
    beams: 2,
    maxTokens: 30,
    lengthPenalty: 0,
    repetitionPenalty: 1,
    earlyStopping: false,
  };
  const found = await beamSearch(model, sources, settings, { endIds: [1], minTokens: 30 });
  for (const [row, [{ tokens, score }]] of found.entries()) {
    expect(tokens).toHaveLength(30);
    const losses = await scoped(() =>
      download(model.losses(new Pass(), [{ source: sources[row], target: tokens }])),
    );
    expect(-losses.reduce((sum, loss) => sum + loss)).toBeCloseTo(score, 2);
  }
});

test('switching adapters loads only the adapter, and each keeps its own outputs', async () => {
  const { examples } = TINY.qwen2;
  const loader = new ModelLoader();
  const first = await loader.load(await open('qwen2', 'start'), buildModel);
  const before = await logitsOf(first, examples);
  const write = vi.spyOn(device(), 'write');
  const second = await loader.load(await open('qwen2', 'trained'), buildModel);
  expect(write).toHaveBeenCalledTimes(second.parameters.unfrozen.length);
  write.mockRestore();
  expect(await logitsOf(first, examples)).toEqual(before);

  loader.unload(first);
  const alone = await new ModelLoader().load(await open('qwen2', 'trained'), buildModel);
  expect(await logitsOf(second, examples)).toEqual(await logitsOf(alone, examples));
  expect(await logitsOf(second, examples)).not.toEqual(before);
});

test('a large bf16 checkpoint writes in 8 bits on the CPU, unless it was trained in others', () => {
  const large = { ...readConfig({ ...QWEN_CODER_1_5B, num_hidden_layers: 2 }), storedBits: 16 };
  expect(bitsForInference(large)).toBe(device().info.backend === 'wasm' ? 8 : 16);
  expect(bitsForInference({ ...large, baseBits: 16 })).toBe(16);
  expect(bitsForInference({ ...large, storedBits: 32 })).toBe(32);
  expect(bitsForInference(resized(large, { vocabulary: 64, decoderLayers: 1 }))).toBe(16);
});
