// A decoder writes a summary by continuing Python: the function as it is written, then its name
// again and opening quotes. That needs no chat template, and works before any training.
import { collapseSpace, outputText } from '../../data/text';
import type { Codec } from '../../data/tokenizer/codec';
import { Tokenizer, type Stopping } from '../../data/tokenizer/tokenizer';
import type { Subject } from '../../python/functions';

const QUOTES = '"""';
/** The summary ends where its docstring or its line does. */
const SUMMARY_END = /"""|[\r\n]/;
/** The same, as byte-level and SentencePiece vocabularies write it. */
const SUMMARY_END_IN_VOCABULARY = /"""|[\r\nĊč]|<0x0[AD]>/;

/** What follows the code. */
export function cueOf({ code, scope, language }: Subject): string {
  if (language)
    return `\n\n${language === 'ruby' ? '#' : '//'} The summary in its documentation: ${QUOTES}`;
  if (scope === 'module') return `\n\n# The module's docstring:\n${QUOTES}`;
  const keyword = scope ?? 'def';
  const name = new RegExp(`${keyword}\\s+([\\p{L}\\p{N}_]+)`, 'u').exec(code)?.[1] ?? 'f';
  return `\n\n# With a docstring:\n${keyword} ${name}(...):\n    ${QUOTES}`;
}

export class LlamaTokenizer extends Tokenizer {
  readonly stopping: Stopping;
  readonly identity: unknown;
  private readonly ends: Set<number>;
  /** Ends a target whose own last token does not. */
  private readonly closer: number;

  constructor(
    codec: Codec,
    readonly files: Record<string, string>,
    endTokens: readonly number[],
  ) {
    super(codec);
    this.identity = files;
    const closing = [...codec.vocabulary()]
      .filter(
        ([token, id]) =>
          SUMMARY_END_IN_VOCABULARY.test(token) && SUMMARY_END.test(codec.spell([id])),
      )
      .map(([, id]) => id);
    const closer = [QUOTES, '\n']
      .map((text) => closing.find((id) => codec.spell([id]) === text))
      .find((id) => id !== undefined);
    if (closer === undefined)
      throw new Error('it has no token for a line break, so it cannot read code');
    this.closer = closer;
    this.ends = new Set([...closing, ...endTokens]);
    // Many docstrings open with a line break, which would be an empty summary.
    this.stopping = { endIds: [...this.ends].sort((a, b) => a - b), minTokens: 1 };
  }

  /** The closing quotes often share a token with the full stop, as they did in pretraining. */
  encodeTarget(summary: string, most = Infinity): number[] {
    const text = this.targetText(summary);
    const whole = this.codec.encode(text + QUOTES);
    const endsOnlyAtLast = whole.findIndex((id) => this.ends.has(id)) === whole.length - 1;
    if (endsOnlyAtLast && whole.length <= most) return whole;
    return [...this.codec.encode(text, most - 1).filter((id) => !this.ends.has(id)), this.closer];
  }

  targetAsSource(target: readonly number[]): number[] {
    return [...this.codec.prefix, ...target];
  }

  override decodeTarget(ids: readonly number[]): string {
    return outputText(this.codec.spell(ids).split(SUMMARY_END, 1)[0], false);
  }

  protected targetText(summary: string): string {
    return collapseSpace(summary).replaceAll(QUOTES, "'''");
  }

  /** It takes at most half of the source, and keeps its end. */
  protected override closing(code: string, most: number, language?: string): number[] {
    return this.codec.encode(cueOf({ code, language })).slice(-Math.floor(most / 2));
  }
}
