import { describe } from 'vitest';
import { testTinyModel } from './testing/families';
import { TINY } from './testing/fixtures';

describe.each(Object.keys(TINY))('a tiny %s, against Transformers and PEFT', (name) =>
  testTinyModel(TINY[name]),
);
