// What a training stage has done so far. It is saved with each checkpoint, and drawn by the page.
import { FIRST_LOSS_SCALE, type LossScale, type StepResult } from './trainer';

export interface Point {
  /** Steps taken. */
  step: number;
  loss: number;
  active?: number;
}

export interface History {
  step: number;
  /** Means over equal stretches of steps. */
  curve: Point[];
  stretch: { steps: number; loss: number; active: number };
  /** The first is of the starting weights. */
  validations: Point[];
  best?: Point;
  /** Steps that are left out, because they once gave a loss that was not a number. */
  skipped: number[];
  lossScale: LossScale;
}

const CURVE_POINTS = 120;

export function newHistory(): History {
  return {
    step: 0,
    curve: [],
    stretch: { steps: 0, loss: 0, active: 0 },
    validations: [],
    skipped: [],
    lossScale: { ...FIRST_LOSS_SCALE },
  };
}

export function addResult(history: History, result: StepResult, totalSteps: number): void {
  const { stretch } = history;
  const steps = ++stretch.steps;
  stretch.loss += result.loss;
  stretch.active += result.active;
  if (steps < totalSteps / CURVE_POINTS && result.step + 1 < totalSteps) return;
  history.curve.push({
    step: result.step + 1,
    loss: stretch.loss / steps,
    active: stretch.active / steps,
  });
  history.stretch = { steps: 0, loss: 0, active: 0 };
}
