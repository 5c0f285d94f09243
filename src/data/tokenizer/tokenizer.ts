// How a model is shown code, and how its tokens become a summary. Each family has a subclass.
import { outputText } from '../text';
import type { Codec } from './codec';

export interface Lengths {
  /** Special tokens and any prompt included. */
  sourceTokens: number;
  targetTokens: number;
}

/** When an output ends. */
export interface Stopping {
  /** In rising order. */
  endIds: readonly number[];
  /** How many tokens must come before one of those. */
  minTokens: number;
}

export abstract class Tokenizer {
  abstract readonly stopping: Stopping;
  /** All that decides its tokens. */
  abstract readonly identity: unknown;
  /** Its files in a model's folder, by name. */
  abstract readonly files: Record<string, string>;
  readonly splitIdentifiers: boolean = false;

  constructor(readonly codec: Codec) {}

  /** What the model should write for a summary. The last token is one that ends an output. */
  abstract encodeTarget(summary: string, most?: number): number[];

  /** A target as the model reads it when it embeds a summary. */
  abstract targetAsSource(target: readonly number[]): readonly number[];

  /** What the model writes from. The code's docstring must already be removed. */
  encodeSource(code: string, most = Infinity, language?: string): number[] {
    return this.framed(code, this.closing(code, most, language), most);
  }

  /** Code as the model reads it when it embeds it, with no prompt. */
  encodeCode(code: string, most = Infinity): number[] {
    return this.framed(code, this.codec.suffix, most);
  }

  /** The text of each of the code's tokens in `encodeSource`, where they begin, and how many were cut off. */
  describeSource(code: string, most: number): { read: string[]; start: number; unread: number } {
    const start = this.codec.prefix.length;
    const all = this.codec.encode(this.sourceText(code));
    const kept = all.slice(0, most - start - this.closing(code, most).length);
    return {
      read: kept.map((id) => this.codec.spell([id])),
      start,
      unread: all.length - kept.length,
    };
  }

  /** A summary's length, without special tokens. */
  countTarget(summary: string): number {
    return summary ? this.codec.encode(this.targetText(summary)).length : 0;
  }

  decodeTarget(ids: readonly number[]): string {
    return outputText(this.codec.spell(ids), this.splitIdentifiers);
  }

  protected abstract targetText(summary: string): string;

  protected sourceText(code: string): string {
    return code;
  }

  /** What follows the code in a source. */
  protected closing(_code: string, _most: number, _language?: string): number[] {
    return this.codec.suffix;
  }

  /** The code is cut first, so that what follows it is never lost. */
  private framed(code: string, closing: number[], most: number): number[] {
    const { prefix } = this.codec;
    const room = most - prefix.length - closing.length;
    return [...prefix, ...this.codec.encode(this.sourceText(code), room), ...closing];
  }
}
