// Holds each family to what e2e/reference/families.py recorded of Transformers and PEFT.
import { expect, test } from 'vitest';
import { beamSearch } from '../../decoding/beamSearch';
import { scoped } from '../../engine/matrix';
import { AdamW } from '../../engine/optimizers/adamw';
import { measureGradients } from '../../engine/optimizers/clipping';
import { expectClose } from '../../engine/testing/compare';
import { mergedTensors } from '../files/merge';
import { openModel } from '../files/open';
import { openAdapter, PEFT_PREFIX, writeAdapterConfig } from '../files/peft';
import { readWhole } from '../files/tensors';
import { tensorsOf } from '../files/write';
import { planAdapter } from '../lora';
import { loraSchema } from '../loraSettings';
import { buildModel } from '../spec';
import { loadWeights } from '../weights';
import { backpropagate, decodeFloats, folderOf, logitsOf } from './models';

async function withModel(files, changes, work) {
  const saved = await openModel(files);
  const model = buildModel({ ...saved, ...changes });
  try {
    await loadWeights(model.parameters, changes.weights ?? saved.weights);
    await work(model, saved);
  } finally {
    model.parameters.free();
  }
}

async function expectSameOutputs(model, tokenizer, examples, searches) {
  for (const { settings, tokens, texts } of searches) {
    const found = await beamSearch(
      model,
      examples.map(({ source }) => source),
      settings,
      tokenizer.stopping,
    );
    expect(
      found.map(([best]) => best.tokens),
      `${settings.beams} beams`,
    ).toEqual(tokens);
    expect(found.map(([best]) => tokenizer.decodeTarget(best.tokens))).toEqual(texts);
  }
}

export function testTokens(folder, record) {
  test('token ids, prompts and the tokens that end an output are identical', async () => {
    const { tokenizer } = await openModel({ folder, base: folder });
    expect(record.texts.map((text) => tokenizer.codec.encode(text))).toEqual(record.ids);
    expect(
      record.functions.map(([code]) => tokenizer.encodeSource(code, record.sourceTokens)),
    ).toEqual(record.examples.map(({ source }) => source));
    expect(tokenizer.stopping.endIds).toEqual(record.endIds);
  });
}

/** The weights are frozen, in the bits that they are stored in, as they are for writing. */
export function testInference(folder, record) {
  test('logits are within 1e-3, and greedy and beam outputs are identical', async () => {
    const files = { folder, base: folder };
    await withModel(
      files,
      { baseBits: (await openModel(files)).storedBits },
      async (model, { tokenizer }) => {
        const logits = await logitsOf(model, record.examples);
        const expected = decodeFloats(record.logits);
        expect(Math.ceil(logits.length / record.stride)).toBe(expected.length);
        const error = expected.reduce(
          (most, value, i) => Math.max(most, Math.abs(value - logits[i * record.stride])),
          0,
        );
        expect(error).toBeLessThan(1e-3);
        await expectSameOutputs(model, tokenizer, record.examples, record.searches);
      },
    );
  });
}

/** A softmax ignores the keys' bias, so its gradient is rounding noise, which Adam magnifies. */
const isNoise = (name) => /key\.bias$/.test(name);

function testFullTraining(base, record) {
  test('in full fine-tuning, the loss and a sample of every gradient match', () =>
    withModel({ folder: base, base }, {}, async (model) => {
      expect(model.parameters.names.toSorted()).toEqual(Object.keys(record.gradients).sort());
      expect(await backpropagate(model, record.examples)).toBeCloseTo(record.loss, 3);
      for (const [name, expected] of Object.entries(record.gradients)) {
        const gradient = await model.parameters.read(name, 'gradient');
        const stride = Math.max(1, Math.floor(gradient.length / record.sampled));
        expectClose(
          gradient.filter((_, i) => i % stride === 0),
          decodeFloats(expected),
          1e-3,
          name,
        );
      }
    }));
}

function testLora(base, { examples, lora }) {
  const start = { folder: folderOf(lora.start), base };
  const trained = { folder: folderOf(lora.trained), base };

  test("the default adapter has PEFT's tensors, and is described as PEFT describes it", async () => {
    const saved = await openModel({ folder: base, base });
    const adapter = planAdapter(saved, loraSchema.parse({ rank: 2, alpha: 6 }), saved.newModules);
    const spec = { ...saved, adapter, baseBits: 32 };
    const { parameters } = buildModel(spec);
    const ours = Array.from(tensorsOf(parameters, spec), ([name, { shape }]) => [name, shape]);
    parameters.free();
    const theirs = Array.from((await openAdapter(start.folder)).tensors, ([name, { shape }]) => [
      PEFT_PREFIX + name,
      shape,
    ]);
    expect(Object.fromEntries(ours)).toEqual(Object.fromEntries(theirs));
    const config = JSON.parse(atob(lora.start['adapter_config.json']));
    const written = writeAdapterConfig(spec, adapter, parameters, {
      name: config.base_model_name_or_path,
      revision: null,
    });
    expect({ ...config, target_modules: null }).toMatchObject({ ...written, target_modules: null });
  });

  test.each([false, true])(
    "every LoRA gradient matches PEFT's (checkpointing: %s)",
    (checkpointing) =>
      withModel(start, {}, async (model) => {
        await backpropagate(model, examples, { checkpointing });
        for (const name of model.parameters.trainable.flatMap(({ names }) => names))
          expectClose(
            await model.parameters.read(name, 'gradient'),
            decodeFloats(lora.gradients[PEFT_PREFIX + name]),
            1e-3,
            name,
          );
      }),
  );

  test("after 20 steps, the weights match PEFT's", () =>
    withModel(start, {}, async (model) => {
      const { learningRate, weightDecay, clip, steps } = lora.training;
      const optimizer = new AdamW(model.parameters, weightDecay);
      for (let step = 0; step < steps; step++) {
        await backpropagate(model, examples);
        scoped(() => optimizer.step(learningRate, measureGradients(model.parameters, clip)));
      }
      for (const [name, tensor] of (await openAdapter(trained.folder)).tensors)
        if (!isNoise(name))
          expectClose(await model.parameters.read(name), await readWhole(tensor), 2e-3, name);
    }));

  test("PEFT's adapter writes what it does in PEFT", () =>
    withModel(trained, {}, (model, { tokenizer }) =>
      expectSameOutputs(model, tokenizer, examples, lora.searches),
    ));

  test("PEFT's adapter, merged into its base, writes what it does in PEFT", async () => {
    const weights = mergedTensors(await openModel(trained));
    await withModel({ folder: base, base }, { weights }, (model, { tokenizer }) =>
      expectSameOutputs(model, tokenizer, examples, lora.searches),
    );
  });
}

export function testTinyModel(record) {
  const base = folderOf(record.files);
  testTokens(base, record);
  // CodeBERT has no decoder until it is given an adapter.
  if (JSON.parse(atob(record.files['config.json'])).model_type !== 'roberta') {
    testInference(base, record);
    testFullTraining(base, record);
  }
  testLora(base, record);
}
