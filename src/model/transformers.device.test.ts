import { describe } from 'vitest';
import fixture from './fixtures/transformers.json';
import { testParity } from './testing/parity';

describe("against Transformers' EncoderDecoderModel", () => testParity(fixture));
