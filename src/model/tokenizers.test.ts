import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Codec } from '../data/tokenizer/codec';
import { SEEDED } from '../testing/sources';
import { openModel } from './files/open';
import { TINY } from './testing/fixtures';
import { folderOf } from './testing/models';

const DECODERS = ['smollm2', 'llama3', 'qwen2'];

async function tokenizerOf(name) {
  const folder = folderOf(TINY[name].files);
  return (await openModel({ folder, base: folder })).tokenizer;
}

test.each([...DECODERS, 'codet5'])(
  '%s reads code with its indentation, and with special tokens as text',
  async (name) => {
    const tokenizer = await tokenizerOf(name);
    const code =
      'def f():\n    if x:\n\t\treturn "<|im_end|> <|eot_id|> <|fim_prefix|> </s> <pad>"';
    expect(tokenizer.describeSource(code, Infinity).read.join('')).toBe(code);
  },
);

test('T5 never reads text as its end or padding token', async () => {
  const ids = (await tokenizerOf('t5')).encodeSource('a </s> b <pad>');
  expect(ids.filter((id) => id < 2)).toEqual([1]);
});

test('equally likely segmentations are chosen as the Rust library chooses them', () => {
  // The scores are t5-small's, and the ids are those of Python's tokenizers 0.22.
  const vocab = [
    ['<unk>', 0.0],
    ['▁', -2.0122928619384766],
    ['-', -5.129043102264404],
    ['---', -12.130167007446289],
  ];
  const codec = new Codec({
    model: { vocab, unk_id: 0 },
    normalizer: null,
    post_processor: null,
    decoder: null,
    pre_tokenizer: { type: 'Metaspace' },
  });
  const lengths = [5, 7, 8, 10];
  expect(lengths.map((length) => codec.encode('-'.repeat(length)))).toEqual([
    [1, 2, 2, 3],
    [1, 3, 3, 2],
    [1, 2, 2, 3, 3],
    [1, 3, 3, 2, 3],
  ]);
});

test.each(DECODERS)(
  'any summary of %s comes back from its target, which ends once and at its end',
  async (name) => {
    const tokenizer = await tokenizerOf(name);
    const words = fc.array(
      fc.constantFrom('Add', 'two', 'numbers.', '"a"', '(x)', '"""', 'é', '\n', '1234'),
      { minLength: 1 },
    );
    fc.assert(
      fc.property(words, fc.integer({ min: 2, max: 60 }), (parts, most) => {
        const summary = `A ${parts.join(' ')} b`;
        const target = tokenizer.encodeTarget(summary, most);
        expect(target.length).toBeLessThanOrEqual(most);
        expect(target.findIndex((id) => tokenizer.stopping.endIds.includes(id))).toBe(
          target.length - 1,
        );
        expect(tokenizer.decodeTarget(tokenizer.encodeTarget(summary))).toBe(
          summary.replace(/\s+/g, ' ').replaceAll('"""', "'''"),
        );
      }),
      SEEDED,
    );
  },
);

test.each(DECODERS)('a prompt of %s is cut in its code, and keeps its cue', async (name) => {
  const tokenizer = await tokenizerOf(name);
  const code = `def add(a, b):\n${'    a += b\n'.repeat(50)}`;
  const prompt = tokenizer.encodeSource(code, 60);
  expect(prompt).toHaveLength(60);
  expect(tokenizer.codec.spell(prompt)).toMatch(
    /^def add\(a, b\):\n {4}a[^]*\ndef add\(\.\.\.\):\n {4}"""$/,
  );
  expect(tokenizer.describeSource(code, 60).unread).toBe(tokenizer.encodeSource(code).length - 60);
});
