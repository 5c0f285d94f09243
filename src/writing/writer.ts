// A trained model, loaded to write summaries.
import type { Tokenizer } from '../data/tokenizer/tokenizer';
import { searchInOrder } from '../decoding/beamSearch';
import { openDecoding } from '../decoding/generationConfig';
import type { Hypothesis } from '../decoding/search';
import type { Decoding } from '../decoding/settings';

import { preprocessingOf, type Preprocessing } from '../model/files/config';
import { openModel, type ModelFiles } from '../model/files/open';
import type { ModelLoader } from '../model/loader';
import type { Model } from '../model/model';
import { buildModel } from '../model/spec';

export interface Candidate {
  text: string;
  /** What beam search ranks by: the log-probability over the length penalty. */
  score: number;
  /** The geometric mean of its tokens' probabilities. */
  confidence: number;
}

export class Writer {
  private constructor(
    readonly files: ModelFiles,
    readonly model: Model,
    readonly tokenizer: Tokenizer,
    readonly preprocessing: Preprocessing,
    readonly decoding: Decoding,
  ) {}

  static async open(files: ModelFiles, loader: ModelLoader): Promise<Writer> {
    const { folder } = files;
    const saved = await openModel(files);
    if (!buildModel(saved).parameters.names.every((name) => saved.weights.get(name))) {
      throw new Error(
        `${folder.label} has no trained decoder, so it cannot write. Start an experiment from it, and use one of its arms.`,
      );
    }
    const decoding = await openDecoding(folder);
    const model = await loader.load(saved, buildModel);
    return new Writer(files, model, saved.tokenizer, preprocessingOf(saved), decoding);
  }

  candidateOf({ tokens, score }: Hypothesis, { lengthPenalty }: Decoding): Candidate {
    return {
      text: this.tokenizer.decodeTarget(tokens),
      score,
      confidence: Math.exp(score * tokens.length ** (lengthPenalty - 1)),
    };
  }

  /** The best summary of each function, a few at a time. Docstrings must already be removed. */
  async *writeAll(codes: readonly string[], decoding = this.decoding): AsyncGenerator<Candidate[]> {
    const sources = codes.map((code) =>
      this.tokenizer.encodeSource(code, this.preprocessing.sourceTokens),
    );
    for await (const found of searchInOrder(this.model, sources, decoding, this.tokenizer.stopping))
      yield found.map(([best]) => this.candidateOf(best, decoding));
  }
}
