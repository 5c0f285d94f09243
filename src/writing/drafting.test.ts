import { expect, test } from 'vitest';
import { THESIS_DECODING } from '../decoding/settings';
import { openModel } from '../model/files/open';
import { Prompter } from '../model/prompt';
import { TINY } from '../model/testing/fixtures';
import { folderOf } from '../model/testing/models';
import { loadParser } from '../python/parser';
import { Drafting } from './drafting';

const folder = folderOf(TINY.smollm2.files);
const { tokenizer } = await openModel({ folder, base: folder });
const prompter = new Prompter(await loadParser(), tokenizer, {
  sourceTokens: 400,
  targetTokens: 400,
  target: 'sections',
});
const SUBJECT = {
  context: '# Module shop\n',
  code: 'def take(self, a, b):\n    if a: raise Empty\n    return b',
};

const output = (text, confidence = 0.9, ending = '\n') => ({
  tokens: tokenizer.codec.encode(text + ending),
  score: Math.log(confidence),
});

/** Gives each search its outputs in turn, and returns the draft and the text of each later source. */
function play(searches, { extent = undefined, ...decoding } = {}) {
  const drafting = new Drafting(
    { tokenizer, prompter },
    SUBJECT,
    { ...THESIS_DECODING, lengthPenalty: 1, ...decoding },
    extent,
  );
  const { next } = drafting.request();
  const sources = searches
    .map((found) => next(found))
    .map((ids) => ids && tokenizer.codec.spell(ids));
  return { draft: drafting.draft, sources };
}

test('each place is written from the very text that it is trained on', () => {
  const texts = ['Take it.', ' One.', ' Two.', ' Some.', ' If so.'];
  const { draft, sources } = play(texts.map((text) => [output(text)]));
  expect(draft.descriptions).toEqual({
    'parameter a': 'One.',
    'parameter b': 'Two.',
    returns: 'Some.',
    'raises Empty': 'If so.',
  });
  const { source, target } = prompter.example({
    ...SUBJECT,
    summary: draft.text,
    descriptions: draft.descriptions,
  });
  const trained = tokenizer.codec.spell([...source, ...target]);
  expect(trained.trimEnd()).toBe(
    `${SUBJECT.context}${SUBJECT.code}\n\n# With a docstring:\ndef take(...):\n    """Take it.\n\n    Args:\n        a: One.\n        b: Two.\n\n    Returns:\n        Some.\n\n    Raises:\n        Empty: If so.`,
  );
  expect(sources).toEqual([
    ...texts.slice(1).map((text) => trained.slice(0, trained.indexOf(text))),
    undefined,
  ]);
});

test('a description with a fault, or that another place has, gives way to the next, or to none', () => {
  const { draft, sources } = play([
    [output('Take it.')],
    [output(' The no_such.'), output(' One.')],
    [output(' One.'), output(' list[int]'), output(' int: Two.')],
    [output(' Cut off', 0.9, '')],
  ]);
  expect(draft.descriptions).toEqual({ 'parameter a': 'One.', 'parameter b': 'Two.' });
  expect(sources.at(-1)).toMatch(/b: Two\.\n\n {4}Raises:\n {8}Empty:$/);
});

test("a parameter's description that the model is unsure of is scored and read on from, but not offered", () => {
  const found = [
    [output('Take it.')],
    [output(' One.', 0.5)],
    [output(' Two.')],
    [output(' Some.', 0.5)],
  ];
  const settings = { minParameterConfidence: 0.6 };
  const { draft, sources } = play(found, settings);
  expect(draft.descriptions).toEqual({ 'parameter b': 'Two.', returns: 'Some.' });
  expect(sources).toEqual(play(found).sources);
  const scored = play(found.slice(0, 3), { ...settings, extent: 'parameters' });
  expect(scored.draft.descriptions).toEqual({ 'parameter a': 'One.', 'parameter b': 'Two.' });
});

test.each([
  [output('Take it.', 0.3), 'low confidence'],
  [output('Take take it.'), 'a runaway repeat'],
  [output('Take it from', 0.9, ''), 'an unfinished sentence'],
])(
  'a summary that is withheld ends the docstring, unless the whole is asked for',
  (best, withheld) => {
    const found = [[best, output('Take it.')]];
    expect(play(found, { minConfidence: 0.4 })).toMatchObject({
      draft: { withheld },
      sources: [undefined],
    });
    expect(play(found, { minConfidence: 0.4, extent: 'whole' }).sources[0]).toMatch(/ a:$/);
  },
);
