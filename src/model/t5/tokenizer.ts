// T5 reads code as it is written, with no task prefix, as CodeT5's authors give it.
import { collapseSpace } from '../../data/text';
import type { Codec } from '../../data/tokenizer/codec';
import { Tokenizer, type Stopping } from '../../data/tokenizer/tokenizer';

export class T5Tokenizer extends Tokenizer {
  readonly stopping: Stopping;
  readonly identity: unknown;

  constructor(
    codec: Codec,
    readonly files: Record<string, string>,
    private readonly endToken: number,
  ) {
    super(codec);
    this.stopping = { endIds: [endToken], minTokens: 0 };
    this.identity = files;
  }

  /** CodeT5's targets begin with `<s>`, as its sources do. */
  encodeTarget(summary: string, most = Infinity): number[] {
    const { prefix } = this.codec;
    return [
      ...prefix,
      ...this.codec.encode(this.targetText(summary), most - prefix.length - 1),
      this.endToken,
    ];
  }

  targetAsSource(target: readonly number[]): readonly number[] {
    return target;
  }

  protected targetText(summary: string): string {
    return collapseSpace(summary);
  }
}
