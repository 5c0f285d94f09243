// Turns what a person wrote into a whole, checked experiment.
import { isFields } from '../../data/sources/jsonShapes';
import type { Fields } from '../../data/sources/records';
import { longestExample } from '../../model/exampleFrame';
import { PRESETS, type PresetName } from './presets';
import { SCHEMAS, type Arm, type Experiment, type Phase, type RetrieverName } from './schema';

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

function findLanguageFault({ data, encoders }: Experiment): string | undefined {
  if (data.language === 'python') return undefined;
  if (data.target === 'sections')
    return `data.target "sections" is for Python, and data.language is ${data.language}`;
  const sources = [
    { path: 'data.source', source: data.source },
    ...encoders
      .filter(({ objective }) => objective !== 'state-changes')
      .map(({ name, source }) => ({ path: `encoders.${name}.source`, source })),
  ];
  const python = sources.find(({ source }) => typeof source === 'string' && source !== 'codexglue');
  return (
    python &&
    `${python.path} has only Python, and data.language is ${data.language}. Set it to "codexglue", or to a table`
  );
}

function findFault(experiment: Experiment): string | undefined {
  const { encoders, arms } = experiment;
  for (const list of [encoders, arms, ...arms.map((arm) => scheduleOf(experiment, arm))]) {
    const twice = list.find(
      ({ name }, index) => list.findIndex((other) => other.name === name) !== index,
    );
    if (twice) return `the name "${twice.name}" is used twice`;
  }
  const known = (name: string | null, before = encoders.length) =>
    name === null || encoders.slice(0, before).some((other) => other.name === name);
  const miner = encoders.find(
    ({ negatives, validations }) => negatives === 'mined' && validations < 2,
  );
  if (miner)
    return `encoder "${miner.name}" mines its negatives at each validation, so it needs at least 2 validations`;
  const orphan = encoders.find(({ from }, index) => !known(from, index));
  if (orphan)
    return `encoder "${orphan.name}" continues "${orphan.from}", which is not listed before it`;
  const arm = arms.find(({ encoder }) => !known(encoder));
  return arm && `arm "${arm.name}" starts from "${arm.encoder}", which is not among the encoders`;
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
  const result = SCHEMAS[isPretrained(merged.model) ? 'pretrained' : 'scratch'].safeParse(merged);
  if (!result.success) {
    const [{ path, message }] = result.error.issues;
    throw new Error(
      `The experiment is not valid${path.length > 0 ? ` at ${path.join('.')}` : ''}: ${message}`,
    );
  }
  const fault = findFault(result.data) ?? findLanguageFault(result.data);
  if (fault) throw new Error(`The experiment is not valid: ${fault}.`);
  return result.data;
}

/** What reports call the rows that are no arm or encoder of the experiment. */
export const RESERVED_NAMES = {
  name: 'function-name',
  nearest: 'nearest-neighbour',
  encoder: 'starting encoder',
  example: 'best example of',
};

/** Takes a preset's name, a document that changes a preset (by default quickstart), or a report. */
export function resolveExperiment(input: unknown): Experiment {
  const experiment = resolveStored(input);
  const taken = [...experiment.arms, ...experiment.encoders].find(({ name }) =>
    Object.values(RESERVED_NAMES).includes(name),
  );
  if (taken)
    throw new Error(
      `The experiment is not valid: "${taken.name}" is the name of a baseline. Choose another.`,
    );
  return experiment;
}
