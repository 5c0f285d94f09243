// Adafactor as Transformers' Trainer runs it: the given rate, no momentum, updates clipped at 1.
// A vector is a matrix of one row, for which the factored estimate is the exact one.
import { perBackend } from '../../device';
import { allocateLasting, release, reshape, type Matrix } from '../../matrix';
import { fill } from '../../ops/rows';
import type { SlabParameter } from '../../parameter';
import type { Parameters } from '../../parameters';
import type { Optimizer } from '../optimizer';
import { updateCpu } from './cpu';
import { updateGpu } from './gpu';

const update = perBackend({ webgpu: updateGpu, wasm: updateCpu });

interface State {
  parameter: SlabParameter;
  name: string;
  steps: number;
  rows: number;
  columns: number;
  /** Where its means begin among those of all the tensors. */
  start: number;
}

export class Adafactor implements Optimizer {
  private readonly states: State[] = [];
  private readonly size: number;
  private allMeans: Matrix | undefined;

  constructor(
    parameters: Parameters,
    private readonly weightDecay: number,
  ) {
    let start = 0;
    for (const parameter of parameters.unfrozen) {
      for (const name of parameter.names) {
        const [rows, columns] = [1, ...parameters.shapeOf(name)].slice(-2);
        this.states.push({ parameter, name, steps: 0, rows, columns, start });
        start += rows + columns;
      }
    }
    this.size = start;
  }

  step(learningRate: number, clip: Matrix): void {
    const tensors = this.trainable().map((state) => {
      const { parameter, name } = state;
      state.steps++;
      parameter.slab.changed = true;
      return {
        ...this.meansOf(state),
        value: parameter.part(name),
        gradient: parameter.part(name, 'gradient'),
        beta: 1 - state.steps ** -0.8,
        decayFactor: parameter.slab.decays ? 1 - learningRate * this.weightDecay : 1,
      };
    });
    update({ tensors, means: this.means(), clip, learningRate });
  }

  state(): Map<string, Matrix> {
    return new Map(
      this.trainable().flatMap((state) =>
        Object.entries(this.meansOf(state)).map(([role, means]) => [
          `${state.name}/${role}`,
          means,
        ]),
      ),
    );
  }

  resumeAfter(steps: number): void {
    for (const state of this.trainable()) state.steps = steps;
  }

  dispose(): void {
    if (this.allMeans) release(this.allMeans);
    this.allMeans = undefined;
  }

  private trainable(): State[] {
    return this.states.filter(({ parameter }) => parameter.trainable);
  }

  private means(): Matrix {
    if (!this.allMeans) {
      this.allMeans = allocateLasting(1, this.size);
      fill(this.allMeans, 0);
    }
    return this.allMeans;
  }

  private meansOf({ rows, columns, start }: State) {
    return {
      rowMeans: reshape(this.means(), rows, 1, start),
      columnMeans: reshape(this.means(), 1, columns, start + rows),
    };
  }
}
