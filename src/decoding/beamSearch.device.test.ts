import { describe, expect, test, vi } from 'vitest';
import { device } from '../engine/device';
import { randomIds } from '../engine/testing/cases';
import { openModel } from '../model/files/open';
import { buildModel } from '../model/spec';
import { TINY } from '../model/testing/fixtures';
import { folderOf, newModel } from '../model/testing/models';
import { loadWeights } from '../model/weights';
import { beamSearch, searchInOrder, tokensNeeded } from './beamSearch';

async function tiny(name) {
  const folder = folderOf(TINY[name].files);
  const saved = await openModel({ folder, base: folder });
  const model = buildModel(saved);
  await loadWeights(model.parameters, saved.weights);
  return model;
}

const MODELS = { 'RoBERTa with a copy head': () => newModel(), qwen3: () => tiny('qwen3') };
const tokens = (length, purpose) => [...randomIds(length, 25, purpose)].map((id) => 4 + id);
const settingsOf = (beams) => ({
  beams,
  maxTokens: 7,
  lengthPenalty: 1,
  repetitionPenalty: 1.3,
  earlyStopping: true,
});
/** A third of the tokens end an output, so that outputs end at different steps. */
const stoppingOf = ({ architecture }) => ({
  endIds: [...Array(architecture.vocabulary).keys()].filter((id) => id % 3 === 2),
  minTokens: 1,
});

function expectSame(found, expected) {
  const tokensOf = (all) => all.map((outputs) => outputs.map((output) => output.tokens));
  expect(tokensOf(found)).toEqual(tokensOf(expected));
  found.flat().forEach(({ score }, at) => expect(score).toBeCloseTo(expected.flat()[at].score, 4));
}

async function oneByOne(model, sources, settings) {
  const found = [];
  for (const source of sources)
    found.push(...(await beamSearch(model, [source], settings, stoppingOf(model))));
  return found;
}

/** Lists what each call of the session is given. */
function watchSession(model) {
  const calls = [];
  const start = model.startDecoding.bind(model);
  model.startDecoding = (capacity) => {
    const session = start(capacity);
    return {
      ...session,
      prefill: (prompts) => (calls.push({ prompts: prompts.length }), session.prefill(prompts)),
      step: (ids) => (calls.push({ rows: ids.rows }), session.step(ids)),
    };
  };
  return calls;
}

describe.each(Object.keys(MODELS))('%s', (name) => {
  test.each([1, 2])(
    'sources that join a batch under way get the outputs that they get alone (%i beams)',
    async (beams) => {
      const model = await MODELS[name]();
      const settings = settingsOf(beams);
      const sources = Array.from({ length: 9 }, (_, row) =>
        tokens(3 + ((5 * row) % 7), `source ${row}`),
      );
      const expected = await oneByOne(model, sources, settings);
      // The cache then has room for about three, and must reuse its rows.
      model.kvCacheBytes = 2 ** 28 / (3 * tokensNeeded(tokens(9), settings));
      const calls = watchSession(model);
      const parts = [];
      for await (const part of searchInOrder(
        model,
        sources.map((source) => ({ source })),
        settings,
        stoppingOf(model),
      ))
        parts.push(part);

      expectSame(parts.flat(), expected);
      expect(parts.length).toBeGreaterThan(1);
      const joinedOthers = calls.some(({ prompts }, at) => prompts && calls[at + 1].rows > prompts);
      expect(joinedOthers).toBe(true);
    },
  );
});

test('a prefix that prompts share is read once, and changes no output', async () => {
  const model = await tiny('qwen3');
  const settings = settingsOf(2);
  const prefix = tokens(35, 'prefix');
  const sources = [
    [...prefix, 4, 5, 6],
    [...prefix, 7, 8],
    prefix,
    [...prefix.slice(0, 9), 3, 9, 9],
  ];
  const expected = await oneByOne(model, sources, settings);
  const forward = vi.spyOn(model, 'forward');
  expectSame(await beamSearch(model, sources, settings, stoppingOf(model)), expected);
  // Each prompt's last token is left for the first step, and the one before it is always read.
  expect(forward.mock.calls[0][1].ids).toHaveLength(37 + 1 + 1 + 2);
});

test.each([1, 3])(
  'a search that goes on from another writes what it would alone, and reads only what is new (%i beams)',
  async (beams) => {
    const model = await tiny('qwen3');
    const settings = settingsOf(beams);
    const chains = Array.from({ length: 5 }, (_, row) => ({
      sources: [tokens(30, `chain ${row}`)],
      found: [],
    }));
    const laterTokens = 3 * (settings.maxTokens + 1);
    const requests = chains.map(({ sources, found }, row) => ({
      source: sources[0],
      laterTokens,
      next(outputs) {
        if (found.push(outputs) > row % 4) return undefined;
        sources.push([...sources.at(-1), ...outputs[0].tokens, 4]);
        return sources.at(-1);
      },
    }));
    model.kvCacheBytes = 2 ** 28 / (4 * (tokensNeeded(tokens(30), settings) + laterTokens));
    const forward = vi.spyOn(model, 'forward');
    for await (const part of searchInOrder(model, requests, settings, stoppingOf(model)))
      expect(part).not.toEqual([]);

    const read = forward.mock.calls.map(([, { ids }]) => ids.length ?? 0).reduce((a, b) => a + b);
    expect(read).toBeLessThanOrEqual(
      chains.reduce((sum, { sources }) => sum + sources.at(-1).length, 0),
    );
    expect(chains.map(({ found }) => found.length)).toEqual([1, 2, 3, 4, 1]);
    for (const { sources, found } of chains)
      expectSame(found, await oneByOne(model, sources, settings));
  },
);

test('greedy decoding waits for a GPU once in four tokens, and writes what single steps do', async () => {
  const model = await tiny('qwen3');
  const settings = { ...settingsOf(1), maxTokens: 10 };
  const neverEnding = { endIds: [2], minTokens: 10 };
  const source = tokens(6, 'greedy');
  let waits = 0;
  const [[{ tokens: written }]] = await beamSearch(
    model,
    [source],
    settings,
    neverEnding,
    async () => void waits++,
  );
  expect(waits).toBe(device().info.backend === 'webgpu' ? 3 : 10);

  const stepped = [];
  while (stepped.length < 10) {
    const [[next]] = await beamSearch(
      model,
      [[...source, ...stepped]],
      { ...settings, maxTokens: 1 },
      neverEnding,
    );
    stepped.push(...next.tokens);
  }
  expect(written).toEqual(stepped);
});
