// A trained model, loaded to write summaries.
import type { Tokenizer } from '../data/tokenizer/tokenizer';
import { beamSearch } from '../decoding/beamSearch';
import { openDecoding } from '../decoding/generationConfig';
import type { Hypothesis } from '../decoding/search';
import type { Decoding } from '../decoding/settings';
import { searchBatches } from '../decoding/summarize';
import { EncoderDecoder } from '../model/encoderDecoder';
import { preprocessingOf, type Preprocessing } from '../model/files/config';
import { openModel, type ModelFolder } from '../model/files/folder';
import { loadWeights } from '../model/weights';

export interface Candidate {
  text: string;
  /** What beam search ranks by: the log-probability over the length penalty. */
  score: number;
  /** The geometric mean of its tokens' probabilities. */
  confidence: number;
}

export class Writer {
  private constructor(
    readonly folder: ModelFolder,
    readonly model: EncoderDecoder,
    readonly tokenizer: Tokenizer,
    readonly preprocessing: Preprocessing,
    readonly decoding: Decoding,
  ) {}

  static async open(folder: ModelFolder): Promise<Writer> {
    const saved = await openModel(folder);
    const model = new EncoderDecoder(saved.architecture);
    if (!model.parameters.names.every((name) => saved.weights.has(name))) {
      throw new Error(
        `${folder.label} has no trained decoder, so it cannot write. Start an experiment from it, and use one of its arms.`,
      );
    }
    await loadWeights(model.parameters, [saved.weights]);
    return new Writer(
      folder,
      model,
      saved.tokenizer,
      preprocessingOf(saved),
      await openDecoding(folder),
    );
  }

  candidateOf({ tokens, score }: Hypothesis, { lengthPenalty, maxTokens }: Decoding): Candidate {
    const length = Math.min(maxTokens, tokens.length + 1);
    return {
      text: this.tokenizer.decodeTarget(tokens),
      score,
      confidence: Math.exp(score * length ** (lengthPenalty - 1)),
    };
  }

  /** The best summary of each function, a batch at a time. Docstrings must already be removed. */
  async *writeAll(codes: readonly string[], decoding = this.decoding): AsyncGenerator<Candidate[]> {
    const sources = codes.map((code) =>
      this.tokenizer.encodeSource(code, this.preprocessing.sourceTokens),
    );
    for (const batch of searchBatches(sources, decoding)) {
      yield (await beamSearch(this.model, batch, decoding)).map(([best]) =>
        this.candidateOf(best, decoding),
      );
    }
  }
}
