// RoBERTa reads code as the thesis gives it, with white space collapsed.
import { sourceText, targetText } from '../../data/text';
import { ByteLevelCodec } from '../../data/tokenizer/codec';
import { SPECIAL_TOKENS, type Vocabulary } from '../../data/tokenizer/learn';
import { Tokenizer } from '../../data/tokenizer/tokenizer';
import { END, START } from './config';

export class RobertaTokenizer extends Tokenizer {
  readonly stopping = { endIds: [END], minTokens: 0 };
  readonly identity: unknown;

  /** `splitIdentifiers` says which normaliser the model was trained with. */
  constructor(
    private readonly vocabulary: Vocabulary,
    override readonly splitIdentifiers: boolean,
  ) {
    if (SPECIAL_TOKENS.some((token, id) => vocabulary.vocab[token] !== id))
      throw new Error("its special tokens are not RoBERTa's");
    super(new ByteLevelCodec(vocabulary));
    this.identity = { ...vocabulary, splitIdentifiers };
  }

  get files(): Record<string, string> {
    const { vocab, merges } = this.vocabulary;
    const config = { tokenizer_class: 'RobertaTokenizer', clean_up_tokenization_spaces: false };
    return {
      'vocab.json': JSON.stringify(vocab),
      'merges.txt': `#version: 0.2\n${merges.map((merge) => `${merge}\n`).join('')}`,
      'tokenizer_config.json': JSON.stringify(config),
    };
  }

  encodeTarget(summary: string, most = Infinity): number[] {
    return [...this.codec.encode(this.targetText(summary), most - 1), END];
  }

  targetAsSource(target: readonly number[]): number[] {
    return [START, ...target];
  }

  protected override sourceText(code: string): string {
    return sourceText(code, this.splitIdentifiers);
  }

  protected targetText(summary: string): string {
    return targetText(summary, this.splitIdentifiers);
  }
}
