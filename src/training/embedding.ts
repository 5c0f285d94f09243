// Embeds sequences with an encoder, and measures the space that they make.
import { byTfIdf, positiveFinder } from '../data/mining';
import type { Pair } from '../data/pairs';
import type { Lengths, Tokenizer } from '../data/tokenizer/tokenizer';
import { unitRows } from '../data/vectors';
import { download, scoped } from '../engine/matrix';
import { Pass } from '../engine/pass';
import { measureSpace, type Space } from '../metrics/embeddingSpace';
import { preprocessingOf } from '../model/files/config';
import type { SavedModel } from '../model/files/open';
import type { ModelLoader } from '../model/loader';
import type { Encoder } from '../model/model';
import { groupByTokens, type Tokens } from '../model/packing';
import { buildEncoder } from '../model/spec';
import { loadParser } from '../python/parser';
import { renameVariables } from '../python/rename';

const BATCH_TOKENS = 2048;

export type Between = () => Promise<void>;

/** Unit vectors. */
export async function embedAll(
  encoder: Encoder,
  sequences: readonly Tokens[],
  between?: Between,
): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  for (const part of groupByTokens(sequences, ({ length }) => length, BATCH_TOKENS)) {
    vectors.push(
      ...unitRows(
        await scoped(() => download(encoder.pool(new Pass(), part))),
        encoder.architecture.width,
      ),
    );
    await between?.();
  }
  return vectors;
}

/** An encoder with the way in which it reads code and text. Its vectors have length 1. */
export class Embedder {
  constructor(
    readonly encoder: Encoder,
    private readonly tokenizer: Tokenizer,
    private readonly lengths: Lengths,
  ) {}

  static async open(saved: SavedModel, loader: ModelLoader): Promise<Embedder> {
    return new Embedder(
      await loader.load(saved, buildEncoder),
      saved.tokenizer,
      preprocessingOf(saved),
    );
  }

  get width(): number {
    return this.encoder.architecture.width;
  }

  codeTokens(code: string): Tokens {
    return this.tokenizer.encodeCode(code, this.lengths.sourceTokens);
  }

  textTokens(text: string): Tokens {
    const { tokenizer, lengths } = this;
    return tokenizer.targetAsSource(tokenizer.encodeTarget(text, lengths.targetTokens));
  }

  /** The code must be without its docstring. */
  embedCode(codes: readonly string[], between?: Between): Promise<Float32Array[]> {
    return embedAll(
      this.encoder,
      codes.map((code) => this.codeTokens(code)),
      between,
    );
  }

  embedText(texts: readonly string[], between?: Between): Promise<Float32Array[]> {
    return embedAll(
      this.encoder,
      texts.map((text) => this.textTokens(text)),
      between,
    );
  }
}

export async function probeEncoder(
  embedder: Embedder,
  pairs: readonly Pair[],
  between: Between,
): Promise<Space> {
  const parse = await loadParser();
  const codes = pairs.map(({ code }) => code);
  const isPython = pairs.every(({ language }) => !language);
  const positiveOf = positiveFinder(pairs, byTfIdf(pairs));
  const related = pairs.flatMap((_, row): [number, number][] => {
    const positive = positiveOf(row);
    return positive === undefined ? [] : [[row, positive]];
  });
  const vectors = {
    code: await embedder.embedCode(codes, between),
    summaries: await embedder.embedText(
      pairs.map(({ summary }) => summary),
      between,
    ),
    renamed: isPython
      ? await embedder.embedCode(
          codes.map((code) => renameVariables(parse, code)),
          between,
        )
      : undefined,
  };
  return measureSpace(vectors, related);
}
