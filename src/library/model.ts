// A model as the library hands it out.
import { z } from 'zod';
import { fingerprint } from '../data/duplicates';
import { generationConfigOf, openDecoding } from '../decoding/generationConfig';
import { device } from '../engine/device';
import { preprocessingOf } from '../model/files/config';
import { FINGERPRINTS, GENERATION_CONFIG, openFingerprints } from '../model/files/folder';
import { hasDecoder, openModel, type SavedModel } from '../model/files/open';
import { writeSafetensors } from '../model/files/safetensors';
import {
  describeAdapter,
  describeModel,
  tensorsOf,
  toJson,
  weightsFileOf,
} from '../model/files/write';
import { bitsForInference } from '../model/loader';
import { planAdapter } from '../model/lora';
import { loraSchema } from '../model/loraSettings';
import { buildEncoder, buildModel } from '../model/spec';
import { loadWeights } from '../model/weights';
import { USUAL_LAYOUT } from '../python/layout';
import { loadParser } from '../python/parser';
import { signatureOfCode } from '../python/signature';
import { composeDocstring } from '../python/styles';
import { Embedder } from '../training/embedding';
import { trainingSchema } from '../training/experiment/schema';
import type { FoundModel } from '../training/resolveModel';
import { FIRST_LOSS_SCALE, Trainer } from '../training/trainer';
import { Writer } from '../writing/writer';
import type {
  Input,
  LoadOptions,
  Model,
  ModelFiles,
  Objective,
  TrainOptions,
  Written,
} from './api';
import { inTurn } from './turns';
import { userObjective, type Column } from './userObjective';

const MICRO_BATCH_TOKENS = { webgpu: 2048, wasm: 512 };
const ADAPTER_SEED = 0;

function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.infer<Schema> {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Error(z.prettifyError(error));
  return data;
}

/** A whole model that is held in 32 bits stays unfrozen, so that it can train. */
function tuned(saved: SavedModel, { bits, lora }: LoadOptions): SavedModel {
  if (lora && saved.adapter)
    throw new Error('This model is an adapter already. Leave out lora to go on training it.');
  const adapter = lora ? planAdapter(saved, checked(loraSchema, lora), []) : saved.adapter;
  const baseBits = bits ?? bitsForInference(saved);
  return { ...saved, adapter, baseBits: !adapter && baseBits === 32 ? undefined : baseBits };
}

export class LoadedModel implements Model {
  private readonly trainedOn = new Set<number>();
  private isDisposed = false;

  private constructor(
    private readonly files: FoundModel,
    private readonly saved: SavedModel,
    private readonly embedder: Embedder,
    private readonly writer: Writer | undefined,
  ) {}

  static async open(files: FoundModel, options: LoadOptions): Promise<LoadedModel> {
    const stored = await openModel(files);
    const saved = tuned(stored, options);
    const model = hasDecoder(stored) ? buildModel(saved) : undefined;
    const encoder = model ?? buildEncoder(saved);
    try {
      await loadWeights(encoder.parameters, saved.weights, ADAPTER_SEED);
      const embedder = new Embedder(encoder, saved.tokenizer, preprocessingOf(saved));
      return new LoadedModel(
        files,
        saved,
        embedder,
        model && (await Writer.around(model, files, saved)),
      );
    } catch (error) {
      encoder.parameters.free();
      throw error;
    }
  }

  get width(): number {
    return this.embedder.width;
  }

  embedCode(codes: readonly string[]): Promise<Float32Array[]> {
    return this.use(() => this.embedder.embedCode(codes));
  }

  embedText(texts: readonly string[]): Promise<Float32Array[]> {
    return this.use(() => this.embedder.embedText(texts));
  }

  write(codes: readonly string[]): Promise<Written[]> {
    return this.use(async () => {
      const writer = this.needWriter();
      const parse = await loadParser();
      const written: Written[] = [];
      for await (const some of writer.writeAll(
        codes.map((code) => ({ code })),
        { extent: () => 'whole' },
      )) {
        for (const { draft } of some) {
          const { text: summary, confidence, withheld } = draft;
          const docstring = writer.prompter.writesSections
            ? composeDocstring(draft, signatureOfCode(parse, codes[written.length]), USUAL_LAYOUT)
            : summary;
          written.push({ summary, docstring, confidence, withheld });
        }
      }
      return written;
    });
  }

  train<Row, Name extends string>(
    rows: readonly Row[],
    { inputs, loss }: Objective<Row, Name>,
    { seed = 0, onStep, ...options }: TrainOptions = {},
  ): Promise<number[]> {
    return this.use(async () => {
      const settings = checked(trainingSchema, { learningRate: 1e-4, ...options });
      const { encoder } = this.embedder;
      if (rows.length === 0) throw new Error('There are no rows to train on.');
      if (encoder.parameters.unfrozen.length === 0)
        throw new Error(
          "This model's weights are frozen. Load it with { lora: {} } or { bits: 32 }.",
        );
      const columnsOf = (batch: readonly number[]) =>
        this.columnsOf(batch.map((row) => inputs(rows[row])));
      const objective = userObjective(encoder, rows.length, columnsOf, loss);
      const memoryPlan = {
        half: false,
        checkpointing: false,
        microBatchTokens: MICRO_BATCH_TOKENS[device().info.backend],
      };
      const trainer = new Trainer(encoder.parameters, objective, settings, memoryPlan, seed);
      const losses: number[] = [];
      try {
        for (let step = 0; step < trainer.steps; step++) {
          const result = await (await trainer.step(step, { ...FIRST_LOSS_SCALE })).result;
          if (!result.finite)
            throw new Error(
              `The gradients were not finite at step ${step + 1}. Load the model again, and lower learningRate.`,
            );
          losses.push(result.loss);
          onStep?.(step + 1, trainer.steps, result.loss);
        }
      } finally {
        trainer.optimizer.dispose();
      }
      return losses;
    });
  }

  save(): Promise<ModelFiles> {
    return this.use(async () => {
      const { saved, files } = this;
      const { parameters } = this.embedder.encoder;
      const { adapter, baseBits, tokenizer } = saved;
      if (parameters.unfrozen.length === 0)
        throw new Error("This model's weights are frozen, so there is nothing new to save.");
      const [name, revision = null] = files.baseName.split('@');
      const texts = {
        ...(adapter && baseBits
          ? describeAdapter({ ...saved, adapter, baseBits }, preprocessingOf(saved), parameters, {
              name,
              revision,
              hash: await saved.baseHash(),
            })
          : describeModel(saved, preprocessingOf(saved), tokenizer)),
        [GENERATION_CONFIG]: toJson(
          generationConfigOf(saved, tokenizer, await openDecoding(files.folder)),
        ),
      };
      const seen = this.trainedOn.union(
        (await openFingerprints(files.folder, files.base)) ?? new Set(),
      );
      const chunks = [];
      for await (const chunk of writeSafetensors(tensorsOf(parameters, saved))) chunks.push(chunk);
      return {
        ...Object.fromEntries(
          Object.entries(texts).map(([file, text]) => [file, new TextEncoder().encode(text)]),
        ),
        [FINGERPRINTS]: new Uint8Array(Float64Array.from(seen).sort().buffer),
        [weightsFileOf(saved)]: await new Blob(chunks).bytes(),
      };
    });
  }

  dispose(): Promise<void> {
    return inTurn(() => {
      if (!this.isDisposed) this.embedder.encoder.parameters.free();
      this.isDisposed = true;
      device().trim();
    });
  }

  private use<Result>(work: () => Promise<Result>): Promise<Result> {
    return inTurn(() => {
      if (this.isDisposed) throw new Error('This model has been disposed of.');
      return work();
    });
  }

  private needWriter(): Writer {
    if (!this.writer)
      throw new Error(`${this.files.folder.label} has no decoder, so it can only embed.`);
    return this.writer;
  }

  private columnsOf(batch: readonly Partial<Record<string, Input>>[]): Map<string, Column> {
    const columnOf = (name: string): Column => {
      const given = batch.map(
        (row): Partial<Record<'code' | 'text' | 'summary', unknown>> => row[name] ?? {},
      );
      const all = (field: 'code' | 'text' | 'summary') =>
        given.map(({ [field]: value }) => {
          if (typeof value === 'string') return value;
          throw new Error(`The input "${name}" must have a string as its ${field} in every row.`);
        });
      if ('text' in given[0])
        return { sequences: all('text').map((text) => this.embedder.textTokens(text)) };
      const codes = all('code');
      for (const code of codes) this.trainedOn.add(fingerprint(code));
      if (!('summary' in given[0]))
        return { sequences: codes.map((code) => this.embedder.codeTokens(code)) };
      const { model, prompter } = this.needWriter();
      return {
        model,
        examples: all('summary').map((summary, row) =>
          prompter.example({ code: codes[row], summary }),
        ),
      };
    };
    return new Map(Object.keys(batch[0]).map((name) => [name, columnOf(name)]));
  }
}
