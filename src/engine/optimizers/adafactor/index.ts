// Adafactor as Transformers' Trainer runs it: the given rate, no momentum, updates clipped at 1.
// A vector is a matrix of one row, for which the factored estimate is the exact one.
import { perBackend } from '../../device';
import { allocate, allocateLasting, release, scoped, type Matrix } from '../../matrix';
import { addColumnSums, fill } from '../../ops/rows';
import type { Parameters } from '../../parameters';
import type { Optimizer } from '../optimizer';
import { updateCpu } from './cpu';
import { updateGpu } from './gpu';
import type { State } from './types';

const update = perBackend({ webgpu: updateGpu, wasm: updateCpu });

export class Adafactor implements Optimizer {
  private readonly states = new Map<string, State>();

  constructor(
    private readonly parameters: Parameters,
    private readonly weightDecay: number,
  ) {}

  step(learningRate: number, clip: Matrix): void {
    for (const parameter of this.parameters.trainable) {
      parameter.slab.changed = true;
      const decayFactor = parameter.slab.decays ? 1 - learningRate * this.weightDecay : 1;
      for (const name of parameter.names) {
        const value = parameter.part(name);
        const gradient = parameter.part(name, 'gradient');
        const state = this.stateOf(name, value);
        const settings = {
          beta: 1 - (++state.steps) ** -0.8,
          epsilon: 1e-30,
          decayFactor,
          learningRate,
        };
        scoped(() => {
          const columnSquares = allocate(1, value.columns);
          fill(columnSquares, 0);
          addColumnSums(gradient, columnSquares, true);
          update({ ...state, value, gradient, columnSquares, clip, settings });
        });
      }
    }
  }

  state(): Map<string, Matrix> {
    return new Map(
      this.trainableStates().flatMap(([name, { rowMeans, columnMeans }]) => [
        [`${name}/rowMeans`, rowMeans],
        [`${name}/columnMeans`, columnMeans],
      ]),
    );
  }

  resumeAfter(steps: number): void {
    for (const [, state] of this.trainableStates()) state.steps = steps;
  }

  dispose(): void {
    for (const { rowMeans, columnMeans } of this.states.values())
      [rowMeans, columnMeans].forEach(release);
    this.states.clear();
  }

  private trainableStates(): [string, State][] {
    return this.parameters.trainable.flatMap((parameter) =>
      parameter.names.map((name): [string, State] => [
        name,
        this.stateOf(name, parameter.part(name)),
      ]),
    );
  }

  private stateOf(name: string, { rows, columns }: Matrix): State {
    let state = this.states.get(name);
    if (!state) {
      state = {
        steps: 0,
        rowMeans: allocateLasting(rows, 1),
        columnMeans: allocateLasting(1, columns),
      };
      fill(state.rowMeans, 0);
      fill(state.columnMeans, 0);
      this.states.set(name, state);
    }
    return state;
  }
}
