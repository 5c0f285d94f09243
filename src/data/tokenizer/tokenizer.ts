// Runs a byte-level BPE vocabulary with Transformers.js. Text that spells a special token, such as
// "</s>", stays ordinary text.
import { PreTrainedTokenizer } from '@xenova/transformers';
import { END, START } from '../../model/architecture';
import { outputText, sourceText, targetText } from '../text';
import { SPECIAL_TOKENS, type Vocabulary } from './learn';

export interface TokenizerFile extends Vocabulary {
  /** Which normaliser the model was trained with. */
  splitIdentifiers: boolean;
}

export interface Lengths {
  /** Special tokens included. */
  sourceTokens: number;
  targetTokens: number;
}

const CACHED_WORDS = 500_000;

export class Tokenizer {
  private readonly bpe: PreTrainedTokenizer;
  private readonly words = new Map<string, number[]>();

  constructor(readonly file: TokenizerFile) {
    const byteLevel = { type: 'ByteLevel', add_prefix_space: false };
    const model = { type: 'BPE', vocab: file.vocab, merges: file.merges, unk_token: '<unk>' };
    this.bpe = new PreTrainedTokenizer(
      {
        model,
        added_tokens: [],
        normalizer: null,
        pre_tokenizer: byteLevel,
        post_processor: null,
        decoder: byteLevel,
      },
      { clean_up_tokenization_spaces: false },
    );
  }

  /** The first `most` tokens of a text, as it stands. */
  encode(text: string, most = Infinity): number[] {
    const ids: number[] = [];
    // No token runs from a word into the space after it, so words can be cached, and the rest skipped.
    for (const [word] of text.matchAll(/\s*\S+|\s+/g)) {
      let tokens = this.words.get(word);
      if (!tokens) {
        if (this.words.size === CACHED_WORDS) this.words.clear();
        this.words.set(word, (tokens = this.bpe.encode(word)));
      }
      for (const id of tokens) if (ids.push(id) >= most) return ids;
    }
    return ids;
  }

  /** Code with its docstring already removed. It is cut first, so the end token is never lost. */
  encodeSource(code: string, most = Infinity): number[] {
    return [START, ...this.encode(sourceText(code, this.file.splitIdentifiers), most - 2), END];
  }

  encodeTarget(summary: string, most = Infinity): number[] {
    return [...this.encode(targetText(summary, this.file.splitIdentifiers), most - 1), END];
  }

  /** A summary's length, without the end token. */
  countTarget(summary: string): number {
    return summary ? this.encodeTarget(summary).length - 1 : 0;
  }

  /** The text of some tokens, spaces and all. */
  spell(ids: readonly number[]): string {
    const ordinary = ids.filter(
      (id) => id >= SPECIAL_TOKENS.length && id < this.bpe.model.vocab.length,
    );
    return ordinary.length > 0 ? this.bpe.decode(ordinary) : '';
  }

  decodeTarget(ids: readonly number[]): string {
    return outputText(this.spell(ids), this.file.splitIdentifiers);
  }
}
