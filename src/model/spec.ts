// All that decides which parameters a model has and what it computes, and building one from that.
import type { FrozenWeights } from '../engine/frozenWeights';
import { Parameters } from '../engine/parameters';
import type { Architecture } from './architecture';
import { Declarations, type Tuning } from './declarations';
import type { ModelFamily } from './family';
import type { Encoder, Model } from './model';

export interface ModelSpec extends Tuning {
  family: ModelFamily;
  architecture: Architecture;
}

/** Nothing is allocated until the weights are written. Models may share `frozen` if their bits agree. */
export function buildModel(spec: ModelSpec, frozen?: FrozenWeights): Model {
  return spec.family.build(spec.architecture, Declarations.of(spec, new Parameters(frozen)));
}

/** Its parameters are only those that embedding needs. */
export function buildEncoder(spec: ModelSpec, frozen?: FrozenWeights): Encoder {
  const leftOut = new Parameters();
  return spec.family.build(
    spec.architecture,
    Declarations.of(spec, new Parameters(frozen), leftOut),
  );
}

export const resized = <Spec extends ModelSpec>(
  spec: Spec,
  changes: Partial<Architecture>,
): Spec => ({
  ...spec,
  architecture: { ...spec.architecture, ...changes },
});
