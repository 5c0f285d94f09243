import { readdirSync } from 'node:fs';
import { describe } from 'vitest';
import { testInference, testTinyModel, testTokens } from '../../src/model/testing/families';
import { folderAt, recorded } from './records';

const tiny = readdirSync('.venv/records/families')
  .map((file) => file.replace('.json', ''))
  .filter((name) => name !== 'positions');

describe.each(tiny)('a tiny %s', (name) => testTinyModel(recorded(`families/${name}`)));

describe.each(Object.entries(recorded('families').models))('%s', (_, record) => {
  testTokens(folderAt(record.folder), record);
  testInference(folderAt(record.folder), record);
});
