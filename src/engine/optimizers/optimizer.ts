// What the optimisers share: their interface, and the grouping of parameters into flat ranges.
import { ALIGNMENT, reshape, type Matrix } from '../matrix';
import type { SlabParameter } from '../parameter';
import type { Slab } from '../slab';

export interface Optimizer {
  /**
   * Updates the trainable parameters and zeroes their gradients. `clip` comes from
   * `measureGradients`. State belongs to the parameter, so freezing others does not disturb it.
   */
  step(learningRate: number, clip: Matrix): void;
  /** The running means of the trainable parameters, by name, to be saved or written over. */
  state(): Map<string, Matrix>;
  /** Says that the state written into `state()` came from this many steps. */
  resumeAfter(steps: number): void;
  dispose(): void;
}

/** Neighbouring parameters of one slab, which a kernel can treat as one array. */
export class ParameterRange {
  private readonly slab: Slab;
  private extent: number;

  constructor(readonly first: SlabParameter) {
    this.slab = first.slab;
    this.extent = first.extent;
  }

  extendBy(next: SlabParameter): boolean {
    const adjacent = next.slab === this.slab && next.start === this.first.start + this.extent;
    if (adjacent) this.extent += next.extent;
    return adjacent;
  }

  view(role: string): Matrix {
    return reshape(this.slab.buffer(role), this.extent / ALIGNMENT, ALIGNMENT, this.first.start);
  }
}

export function rangesOf(
  parameters: readonly SlabParameter[],
  alike: (a: SlabParameter, b: SlabParameter) => boolean = () => true,
): ParameterRange[] {
  const ranges: ParameterRange[] = [];
  for (const parameter of parameters) {
    const range = ranges.findLast(({ first }) => first.slab === parameter.slab);
    if (!(range && alike(range.first, parameter) && range.extendBy(parameter)))
      ranges.push(new ParameterRange(parameter));
  }
  return ranges;
}
