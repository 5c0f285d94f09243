// Runs two micro models, which between them use every kind of kernel, and gives their results by name.
import { device } from '../engine/device';
import { download, scoped, upload, type Matrix } from '../engine/matrix';
import { copyOf } from '../engine/ops/reshape';
import { topK } from '../engine/ops/topK';
import { Adafactor } from '../engine/optimizers/adafactor';
import { AdamW } from '../engine/optimizers/adamw';
import { measureGradients } from '../engine/optimizers/clipping';
import { rangesOf } from '../engine/optimizers/optimizer';
import type { Parameters } from '../engine/parameters';
import { Pass } from '../engine/pass';
import { BLOCK_SIZE } from '../engine/quantization';
import { Random } from '../engine/random';
import { Tape } from '../engine/tape';
import type { Model } from '../model/model';
import { buildModel } from '../model/spec';
import { dummyExamples } from '../training/memoryPlan';
import { llamaWithLora, robertaOfWidth } from './shapes';

export type Results = Record<string, Float32Array>;

const VOCABULARY = 2051;
/** Long enough for several tiles of attention, and of no round length. */
const EXAMPLES = [
  ...dummyExamples(1, { source: 71, target: 37 }, VOCABULARY),
  ...dummyExamples(1, { source: 10, target: 3 }, VOCABULARY),
];
const LOSS_SCALE = 16;

/** Weights are multiples of a power of two that 8 bits hold exactly, so quantising changes none. */
function writeWeights(parameters: Parameters): void {
  const unit = 2 ** -9;
  for (const name of parameters.names) {
    const values = parameters.startingValues(0, name);
    if (parameters.shapeOf(name).length > 1) {
      const random = new Random(name);
      for (let i = 0; i < values.length; i++)
        values[i] =
          unit * (i % BLOCK_SIZE === 0 ? 127 * (2 * random.below(2) - 1) : random.below(129) - 64);
    }
    parameters.write(name, values);
  }
}

const joined = async (parts: Matrix[]) =>
  Float32Array.from((await Promise.all(parts.map(download))).flatMap((values) => [...values]));

const readAll = ({ trainable }: Parameters, role: string) =>
  joined(rangesOf(trainable).map((range) => range.view(role)));

function backpropagate(model: Model, half: boolean): Promise<Float32Array> {
  return scoped(() => {
    const tape = new Tape();
    const losses = download(
      model.losses(new Pass({ tape, seed: 1, half }), EXAMPLES, LOSS_SCALE / 40),
    );
    tape.backward();
    return losses;
  });
}

/** The tokens are given, so that a near tie cannot send two backends different ways. */
async function decode(model: Model): Promise<Float32Array> {
  const session = model.startDecoding(256);
  try {
    session.prefill(EXAMPLES.map(({ source }) => source));
    session.select([0, 0, 1]);
    const results: number[] = [];
    for (const ids of [Int32Array.of(5, 6, 7), Int32Array.of(8, 9, 10)]) {
      const [all, best] = await scoped(() => {
        const { logits, copy } = session.step(upload(ids));
        const options = { k: 2, repetitionPenalty: 1.2, endIds: [2, 3], bestColumn: 0 };
        return Promise.all([
          download(copyOf(logits)),
          download(topK(logits, copy, upload(ids), options)),
        ]);
      });
      results.push(...all, ...best.filter((_, at) => at % 2 === 0));
    }
    return Float32Array.from(results);
  } finally {
    session.dispose();
  }
}

async function runModel(
  name: string,
  model: Model,
  half: boolean,
  Optimizer: typeof AdamW | typeof Adafactor,
): Promise<Results> {
  const { parameters } = model;
  const optimizer = new Optimizer(parameters, 0);
  try {
    writeWeights(parameters);
    const decoding = await decode(model);
    const forward = await backpropagate(model, half);
    const gradients = await readAll(parameters, 'gradient');
    scoped(() => optimizer.step(1e-3, measureGradients(parameters, 1, LOSS_SCALE)));
    // The losses show a wrong update, and not the noise that an optimiser makes of gradients near zero.
    const after = await backpropagate(model, half);
    return {
      [`${name}'s forward pass`]: forward,
      [`${name}'s gradients`]: gradients,
      [`${name}'s update`]: after.map((loss, token) => loss - forward[token]),
      [`${name}'s decoding`]: decoding,
    };
  } finally {
    optimizer.dispose();
    parameters.free();
  }
}

export async function runMicroModels(half: boolean): Promise<Results> {
  const roberta = robertaOfWidth(64, 1, VOCABULARY, { copyHead: true });
  const shape = {
    hidden_size: 128,
    intermediate_size: 160,
    num_attention_heads: 2,
    num_key_value_heads: 1,
  };
  const llama = llamaWithLora({ ...shape, vocab_size: VOCABULARY, num_hidden_layers: 1 });
  // The CPU's 8-bit product also rounds its other operand, so the reference keeps these weights in 32.
  const baseBits = device().info.backend === 'wasm' ? 32 : 8;
  return {
    ...(await runModel('RoBERTa', buildModel(roberta), half, Adafactor)),
    ...(await runModel('Llama', buildModel({ ...llama, baseBits }), half, AdamW)),
  };
}
