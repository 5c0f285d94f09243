// AdamW as PyTorch defines it, with one kernel call for each range of parameters.
import { perBackend } from '../../device';
import type { Matrix } from '../../matrix';
import type { Parameter } from '../../parameter';
import type { Parameters } from '../../parameters';
import { rangesOf, type Optimizer } from '../optimizer';
import { updateCpu } from './cpu';
import { updateGpu } from './gpu';

const update = perBackend({ webgpu: updateGpu, wasm: updateCpu });
const beta1 = 0.9;
const beta2 = 0.999;
const epsilon = 1e-8;
const ROLES = ['mean', 'square'];

export class AdamW implements Optimizer {
  private readonly steps = new Map<Parameter, number>();

  constructor(
    private readonly parameters: Parameters,
    private readonly weightDecay: number,
  ) {}

  step(learningRate: number, clip: Matrix): void {
    const taken = (parameter: Parameter) => this.steps.get(parameter) ?? 0;
    const { trainable } = this.parameters;
    for (const parameter of trainable) this.steps.set(parameter, taken(parameter) + 1);

    for (const range of rangesOf(trainable, (a, b) => taken(a) === taken(b))) {
      const step = taken(range.first);
      range.first.slab.changed = true;
      update({
        arrays: {
          value: range.view('value'),
          gradient: range.view('gradient'),
          mean: range.view('mean'),
          square: range.view('square'),
        },
        clip,
        settings: {
          beta1,
          beta2,
          epsilon,
          decayFactor: range.first.slab.decays ? 1 - learningRate * this.weightDecay : 1,
          stepSize: learningRate / (1 - beta1 ** step),
          squareCorrection: 1 / (1 - beta2 ** step),
        },
      });
    }
  }

  state(): Map<string, Matrix> {
    const state = new Map<string, Matrix>();
    for (const parameter of this.parameters.trainable) {
      for (const name of parameter.names) {
        for (const role of ROLES) state.set(`${name}/${role}`, parameter.part(name, role));
      }
    }
    return state;
  }

  resumeAfter(steps: number): void {
    for (const parameter of this.parameters.trainable) this.steps.set(parameter, steps);
  }

  dispose(): void {
    this.parameters.free(ROLES);
  }
}
