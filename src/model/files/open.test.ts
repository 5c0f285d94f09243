import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromBytes, join } from '../../data/sources/bytes';
import { all, bytesOf, SEEDED } from '../../testing/sources';
import { TINY } from '../testing/fixtures';
import { decodeBytes, folderOf } from '../testing/models';
import { listFiles, openModel } from './open';
import { readSafetensors, writeSafetensors } from './safetensors';
import { readWhole } from './tensors';

const changed = (files, name, changes) => ({
  ...files,
  [name]: bytesOf(JSON.stringify({ ...JSON.parse(atob(files[name])), ...changes })),
});
const { files: BASE, lora } = TINY.llama3;
const SHARD = Object.keys(BASE).find((name) => name.includes('00002-of'));

function openBase(files) {
  const folder = folderOf(files);
  return openModel({ folder, base: folder });
}

test('a sharded model is its index and every shard', async () => {
  expect(await listFiles(folderOf(BASE))).toEqual(expect.arrayContaining(Object.keys(BASE)));
});

test.each([
  [
    { ...BASE, [SHARD]: undefined },
    /00002-of.* is missing, which model.safetensors.index.json lists/,
  ],
  [
    changed(BASE, 'model.safetensors.index.json', { weight_map: { a: '../b' } }),
    /must lie beside the index/,
  ],
  [changed(BASE, 'config.json', { rope_scaling: { type: 'longrope' } }), /rope_scaling.rope_type/],
  [changed(BASE, 'config.json', { quantization_config: {} }), /choose the original model/],
  [
    changed(BASE, 'config.json', { num_key_value_heads: 4 }),
    /k_proj.weight is 16 by 16, where the model needs 32 by 16/,
  ],
  [changed(BASE, 'config.json', { vocab_size: 100 }), /more tokens than the model/],
  [{ ...BASE, 'config.json': bytesOf('{"a":') }, /config.json is not valid JSON/],
  [{ ...BASE, 'tokenizer.json': undefined }, /needs tokenizer.json/],
])('a decoder that cannot be loaded is refused with the reason (%#)', (files, reason) =>
  expect(openBase(files)).rejects.toThrow(reason),
);

const NOTES = {
  format: 1,
  splitIdentifiers: false,
  sourceTokens: 40,
  targetTokens: 8,
  target: 'first-paragraph',
  baseBits: 8,
};
const openAdapted = (files) => openModel({ folder: folderOf(files), base: folderOf(BASE) });

test.each([
  [changed(lora.start, 'adapter_config.json', { use_dora: true }), /not DoRA/],
  [changed(lora.start, 'adapter_config.json', { alpha_pattern: { q_proj: 4 } }), /alpha_pattern/],
  [
    changed(lora.start, 'adapter_config.json', { init_lora_weights: 'pissa' }),
    /not a changed base/,
  ],
  [changed(lora.start, 'adapter_config.json', { r: 4 }), /is 2 by \d+, where the model needs 4 by/],
  [TINY.t5.lora.start, /adapts only the projections inside this base's layers/],
  [
    {
      ...lora.start,
      'docstring_lab.json': bytesOf(JSON.stringify({ ...NOTES, baseHash: 'other' })),
    },
    /trained on other weights/,
  ],
  [{ ...lora.start, 'adapter_model.safetensors': undefined }, /no adapter_model.safetensors/],
])('an adapter that does not fit is refused with the reason (%#)', (files, reason) =>
  expect(openAdapted(files)).rejects.toThrow(reason),
);

test('rank-stabilised LoRA is scaled by the root of the rank', async () => {
  const { adapter } = await openAdapted(
    changed(lora.start, 'adapter_config.json', { use_rslora: true }),
  );
  expect(adapter.alpha / adapter.rank).toBeCloseTo(6 / Math.sqrt(2));
});

test('a configuration with a BOM and CRLF reads as a clean one does', async () => {
  const text = `\uFEFF${JSON.stringify(JSON.parse(atob(BASE['config.json'])), null, 2).replaceAll('\n', '\r\n')}`;
  expect((await openBase({ ...BASE, 'config.json': bytesOf(text) })).architecture).toEqual(
    (await openBase(BASE)).architecture,
  );
});

test('any rows of a tensor read as that part of the whole', async () => {
  const tensors = await readSafetensors(
    fromBytes(decodeBytes(TINY.smollm2.files['model.safetensors'])),
  );
  const copies = await readSafetensors(fromBytes(join(await all(writeSafetensors(tensors)))));
  const name = 'model.embed_tokens.weight';
  const whole = await readWhole(tensors.get(name));
  await fc.assert(
    fc.asyncProperty(fc.nat(300), fc.nat(50), async (row, rows) => {
      const piece = { start: 16 * row, length: 16 * rows };
      for (const file of [tensors, copies])
        expect(await file.get(name).read(piece)).toEqual(
          whole.slice(piece.start, piece.start + piece.length),
        );
    }),
    SEEDED,
  );
});
