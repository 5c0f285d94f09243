// Which of a model's projections get adapters, under an experiment's settings.
import { isInModule, type Adapter } from './declarations';
import type { LoraSettings } from './loraSettings';
import { buildModel, type ModelSpec } from './spec';

/** A projection inside a layer: its stack, that layer's number, and the rest of its name. */
const IN_LAYER = /^(.+?)\.(\d+)\.(.+)$/;

/** The matrices of every layer, less T5's table of position biases. */
function projectionsOf({ family, architecture }: ModelSpec, newModules: string[]) {
  const { parameters } = buildModel({ family, architecture });
  return parameters.names.flatMap((name) => {
    const module = name.replace(/\.weight$/, '');
    const match = IN_LAYER.exec(module);
    const isNew = newModules.some((other) => isInModule(name, other));
    if (!match || isNew || parameters.shapeOf(name).length < 2 || module.endsWith('_bias'))
      return [];
    return [{ module, stack: match[1], layer: Number(match[2]) }];
  });
}

/** `newModules` have no pretrained weights to adapt, so they train in full. */
export function planAdapter(
  spec: ModelSpec,
  settings: LoraSettings,
  newModules: string[],
): Adapter {
  const { rank, alpha, dropout, layers, projections } = settings;
  const all = projectionsOf(spec, newModules);
  const layersIn = (name: string) =>
    1 + Math.max(...all.filter(({ stack }) => stack === name).map(({ layer }) => layer));
  const isNamed = (module: string, name: string) => `.${module}`.endsWith(`.${name}`);

  const unknown =
    projections !== 'all' &&
    projections.find((name) => !all.some(({ module }) => isNamed(module, name)));
  if (unknown) {
    const known = new Set(all.map(({ module }) => module.split('.').at(-1)));
    throw new Error(
      `model.lora.projections names "${unknown}", which this model lacks. It has: ${[...known].join(', ')}.`,
    );
  }
  const last = Math.max(...all.map(({ layer }) => layer));
  if (Array.isArray(layers) && Math.max(...layers) > last)
    throw new Error(
      `model.lora.layers names layer ${Math.max(...layers)}, and the last is ${last}.`,
    );

  const chosen = all.filter(({ module, stack, layer }) => {
    if (projections !== 'all' && !projections.some((name) => isNamed(module, name))) return false;
    if (layers === 'all') return true;
    return Array.isArray(layers) ? layers.includes(layer) : layer >= layersIn(stack) - layers;
  });
  if (chosen.length === 0)
    throw new Error('None of model.lora.layers has any of model.lora.projections.');
  return {
    rank,
    alpha: alpha ?? 2 * rank,
    dropout,
    targetModules: chosen.map(({ module }) => module),
    modulesToSave: newModules,
  };
}

/** The same projections in the first layer of each stack, for a model that is cut down to it. */
export const inFirstLayer = (adapter: Adapter): Adapter => ({
  ...adapter,
  targetModules: adapter.targetModules.map((module) => module.replace(IN_LAYER, '$1.0.$3')),
});
