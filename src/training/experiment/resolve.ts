// Turns what a person wrote into a whole, checked experiment.
import { isFields } from '../../data/sources/jsonShapes';
import type { Fields } from '../../data/sources/records';
import { longestExample } from '../../model/exampleFrame';
import { checkExperiment, namePath, type Fault } from './faults';
import { PRESETS, type PresetName } from './presets';
import type { Arm, Experiment, Phase, RetrieverName, SCHEMAS } from './schema';

export const isPreset = (name: unknown): name is PresetName =>
  typeof name === 'string' && Object.hasOwn(PRESETS, name);

const isPretrained = (model: unknown) => isFields(model) && typeof model.pretrained === 'string';

/** Sections are merged field by field. Lists, sources and a model of the other kind are replaced. */
function overlay(base: Fields, changes: Fields): Fields {
  const merged = { ...base, ...changes };
  for (const [key, value] of Object.entries(changes)) {
    const old = base[key];
    if (!isFields(old) || !isFields(value)) continue;
    const otherKind = 'pretrained' in value && isPretrained(value) !== isPretrained(old);
    merged[key] = otherKind ? value : { ...old, ...value };
  }
  return merged;
}

export const scheduleOf = (experiment: Experiment, arm: Arm): Phase[] =>
  arm.schedule ?? experiment.schedule;

export const seedsOf = ({ seed, repeats }: Experiment): number[] =>
  Array.from({ length: repeats }, (_, index) => seed + index);

/** The arms and stages whose prompts have examples. */
export const exampleUsersOf = ({ arms, schedule }: Experiment): (Arm | Phase)[] =>
  [...arms, ...schedule, ...arms.flatMap((arm) => arm.schedule ?? [])].filter(
    ({ examples }) => examples !== null,
  );

export function retrieverAt(
  experiment: Experiment,
  retriever: RetrieverName | undefined,
  seed: number,
): string | undefined {
  const names = [retriever ?? []].flat();
  return names.at((seed - experiment.seed) % names.length);
}

/** Whether a retriever's name stands for a model from outside the experiment. */
export const namesModel = ({ encoders }: Experiment, retriever: string): boolean =>
  !['random', 'tf-idf', ...encoders.map(({ name }) => name)].includes(retriever);

/** The most tokens that a prompt's examples take. */
export const exampleTokensOf = (experiment: Experiment): number =>
  exampleUsersOf(experiment).length > 0
    ? experiment.examples.count * longestExample(experiment.examples.tokens)
    : 0;

/** What reports call the rows that are no arm or encoder of the experiment. */
export const RESERVED_NAMES = {
  name: 'function-name',
  nearest: 'nearest-neighbour',
  encoder: 'starting encoder',
  example: 'best example of',
};

export const kindOf = ({ model }: Fields): keyof typeof SCHEMAS =>
  isPretrained(model) ? 'pretrained' : 'scratch';

export function reservedNameFaults(experiment: Experiment): Fault[] {
  return (['arms', 'encoders'] as const).flatMap((list) =>
    experiment[list].flatMap(({ name }, index) =>
      Object.values(RESERVED_NAMES).includes(name) || name.startsWith(RESERVED_NAMES.example)
        ? {
            path: [list, index, 'name'],
            message: `"${name}" is the name of a baseline. Choose another`,
          }
        : [],
    ),
  );
}

function refusal(whole: unknown, { path, message }: Fault): Error {
  const where = path.length > 0 ? `${namePath(whole, path)}:` : 'it';
  return new Error(`The experiment is not valid: ${where} ${message}.`);
}

/** As `resolveExperiment`, but for a run that exists, whatever it is called. */
export function resolveStored(input: unknown): Experiment {
  const document = typeof input === 'string' ? { preset: input } : input;
  if (!isFields(document)) throw new Error('An experiment must be a JSON object.');
  if (isFields(document.experiment)) return resolveStored(document.experiment);
  const { preset = 'quickstart', ...changes } = document;
  if (!isPreset(preset))
    throw new Error(
      `There is no preset ${JSON.stringify(preset)}. Choose from ${Object.keys(PRESETS).join(', ')}.`,
    );

  const merged = overlay(PRESETS[preset], changes);
  const { experiment, faults } = checkExperiment(merged, kindOf(merged));
  if (!experiment) throw refusal(merged, faults[0]);
  return experiment;
}

/** Takes a preset's name, a document that changes a preset (by default quickstart), or a report. */
export function resolveExperiment(input: unknown): Experiment {
  const experiment = resolveStored(input);
  const fault = reservedNameFaults(experiment).at(0);
  if (fault) throw refusal(experiment, fault);
  return experiment;
}
