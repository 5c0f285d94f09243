import { describeKernels } from '../engine/testing/compare';
import fixture from './fixtures/transformers.json';
import { testParity } from './testing/parity';

describeKernels("against Transformers' EncoderDecoderModel", () => testParity(fixture));
