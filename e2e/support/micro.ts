// An experiment and a project small enough for an emulated GPU.
import { madeUpFunctions } from '../../src/testing/madeUp';

export const MICRO = {
  name: 'micro',
  data: { train: 48, validation: 8, test: 6, sourceTokens: 16, targetTokens: 8 },
  model: {
    vocabulary: 320,
    width: 16,
    heads: 2,
    feedForward: 16,
    encoderLayers: 1,
    decoderLayers: 1,
    dropout: 0.1,
  },
  encoders: [
    {
      name: 'code-code',
      objective: 'similar-code',
      pairs: 20,
      batchSize: 8,
      learningRate: 0.001,
      validations: 1,
    },
  ],
  arms: [{ name: 'ED-Code-Code', encoder: 'code-code' }],
  schedule: [
    { name: 'Phase 1', epochs: 2, batchSize: 8, learningRate: 0.01, validations: 2 },
    {
      name: 'Stage A',
      epochs: 1,
      batchSize: 8,
      learningRate: 0.001,
      validations: 1,
      optimizer: 'adafactor',
      unfreezeTopLayers: 0,
    },
  ],
  decoding: { beams: 2, maxTokens: 6 },
};

export const lengthened = (factor) => ({
  ...MICRO,
  schedule: MICRO.schedule.map((phase) => ({ ...phase, epochs: phase.epochs * factor })),
});

/** Twelve files of documented functions. */
export const PROJECT = Object.fromEntries(
  Array.from({ length: 12 }, (_, file) => [
    `module${file}.py`,
    madeUpFunctions(144)
      .filter((_, row) => row % 12 === file)
      .map(({ whole }) => `${whole}\n`)
      .join('\n\n'),
  ]),
);
