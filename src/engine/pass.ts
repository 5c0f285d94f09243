// What one trip through a model shares: its tape, if it learns, and its dropout counter.
import { disown, scoped, type Matrix } from './matrix';
import { dropoutMask, type DropoutMask } from './ops/dropout/mask';
import { deriveSeed } from './random';
import type { Tape } from './tape';

export interface PassOptions {
  tape?: Tape;
  /** Dropout is off without a seed. Passes with the same seed drop the same values. */
  seed?: number;
  /** Recompute each layer in the backward pass, in place of keeping its activations. */
  checkpointing?: boolean;
  /** Keep weights, the outputs of linear layers and their gradients in 16 bits. */
  half?: boolean;
}

export class Pass {
  readonly tape: Tape | undefined;
  readonly half: boolean;
  private site = 0;

  constructor(private readonly options: PassOptions = {}) {
    this.tape = options.tape;
    this.half = options.half ?? false;
  }

  /** The mask for the next place where the model drops values. */
  dropout(rate: number): DropoutMask | undefined {
    const { seed } = this.options;
    if (seed === undefined || rate === 0) return undefined;
    return dropoutMask(rate, deriveSeed(seed, this.site++));
  }

  /**
   * Runs one layer, and frees its temporaries and the `stream` that it came from, unless the tape
   * needs them. `shared` lists every other activation that it reads.
   */
  layer<Stream extends Partial<Record<string, Matrix>>, Outputs extends Record<string, Matrix>>(
    stream: Stream,
    shared: readonly Matrix[],
    run: (stream: Stream) => Outputs,
  ): Outputs {
    const inputs = Object.values<Matrix | undefined>(stream).filter(
      (matrix) => matrix !== undefined,
    );
    const outputs = this.checkpoint([...inputs, ...shared], () => run(stream));
    inputs.forEach(disown);
    return outputs;
  }

  private checkpoint<Outputs extends Record<string, Matrix>>(
    inputs: Matrix[],
    run: () => Outputs,
  ): Outputs {
    const { tape, site } = this;
    if (!tape || !this.options.checkpointing) return scoped(run);

    const before = tape.length;
    const outputs = scoped(run);
    if (tape.length === before) return outputs;
    tape.discard(before);
    tape.recordMany(Object.values(outputs), inputs, (gradients) => {
      const replayStart = tape.length;
      this.site = site;
      Object.values(scoped(run)).forEach((output, index) => {
        const gradient = gradients[index];
        if (gradient) tape.add(output, gradient);
      });
      tape.backward(replayStart);
    });
    return outputs;
  }
}
