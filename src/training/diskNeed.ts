// The most disk that a run takes, stage by stage. Files are stored by chunk, so a stage adds only
// the weights that it trains.
import { countWeights } from '../engine/parameters';
import { buildEncoder, buildModel, type ModelSpec } from '../model/spec';
import { scheduleOf, seedsOf } from './experiment/resolve';
import type { Experiment, TrainingSettings } from './experiment/schema';

/** Leaves out the data, and any base that is downloaded. */
export function diskBytes(experiment: Experiment, spec: ModelSpec): number {
  const { parameters } = buildModel(spec);
  let kept = 0;
  let most = 0;
  /** The best weights so far stay, and during a save there are two checkpoints. */
  function train(weights: number, { optimizer }: TrainingSettings): void {
    const checkpoint = weights * (optimizer === 'adamw' ? 3 : 1);
    most = Math.max(most, (kept += weights) + 2 * checkpoint);
  }
  const inEncoder = countWeights(buildEncoder(spec).parameters.unfrozen);
  seedsOf(experiment).forEach(() => {
    for (const encoder of experiment.encoders) train(inEncoder, encoder);
    for (const arm of experiment.arms) {
      for (const [place, phase] of scheduleOf(experiment, arm).entries()) {
        parameters.unfreezeTopLayers(place === 0 ? 'all' : phase.unfreezeTopLayers);
        train(countWeights(parameters.trainable), phase);
      }
    }
  });
  return 4 * most;
}
