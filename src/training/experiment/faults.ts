// What is wrong with an experiment, field by field and in plain words.
import type { z } from 'zod';
import { SCHEMAS, type Experiment } from './schema';

export interface Fault {
  /** Keys, and indices into lists. */
  path: PropertyKey[];
  message: string;
}

const KINDS: Partial<Record<string, string>> = {
  int: 'a whole number',
  number: 'a number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  object: 'a group of fields',
  record: 'a group of fields',
};

const plainMessage: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case 'too_small':
      if (issue.origin === 'string' || issue.origin === 'array') return 'must not be empty';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `must be at most ${issue.maximum}${issue.origin === 'string' ? ' characters' : ''}`;
    case 'invalid_value':
      return `must be one of ${issue.values.map(String).join(', ')}`;
    case 'unrecognized_keys':
      return `has no field ${issue.keys.map((key) => `"${key}"`).join(' or ')}`;
    default:
      return undefined;
  }
};

function* namesakes({ encoders, arms, schedule }: Experiment): Generator<Fault> {
  const lists: [PropertyKey[], { name: string }[]][] = [
    [['encoders'], encoders],
    [['arms'], arms],
    // A schedule that no arm follows does not matter.
    [['schedule'], arms.some((arm) => !arm.schedule) ? schedule : []],
    ...arms.map((arm, at): (typeof lists)[number] => [
      ['arms', at, 'schedule'],
      arm.schedule ?? [],
    ]),
  ];
  for (const [path, list] of lists)
    for (const [index, { name }] of list.entries())
      if (list.findIndex((other) => other.name === name) < index)
        yield { path: [...path, index, 'name'], message: `the name "${name}" is used twice` };
}

function* encoderFaults({ encoders, arms }: Experiment): Generator<Fault> {
  const isKnown = (name: string | null, before = encoders.length) =>
    name === null || encoders.slice(0, before).some((other) => other.name === name);
  for (const [index, { from, negatives, validations }] of encoders.entries()) {
    if (!isKnown(from, index))
      yield { path: ['encoders', index, 'from'], message: `"${from}" is not listed before it` };
    if (negatives === 'mined' && validations < 2)
      yield {
        path: ['encoders', index, 'validations'],
        message: 'must be at least 2, as negatives are mined at each validation',
      };
  }
  for (const [index, { encoder }] of arms.entries())
    if (!isKnown(encoder))
      yield { path: ['arms', index, 'encoder'], message: `"${encoder}" is not among the encoders` };
}

function* languageFaults({ data, encoders }: Experiment): Generator<Fault> {
  if (data.language === 'python') return;
  const because = `and data.language is ${data.language}`;
  if (data.target === 'sections')
    yield { path: ['data', 'target'], message: `"sections" is for Python, ${because}` };
  const users = [
    { path: ['data'], source: data.source },
    ...encoders.flatMap(({ objective, source }, index) =>
      objective === 'state-changes' ? [] : { path: ['encoders', index], source },
    ),
  ];
  for (const { path, source } of users)
    if (typeof source === 'string' && source !== 'codexglue')
      yield {
        path: [...path, 'source'],
        message: `has only Python, ${because}. Set it to "codexglue", or to a table`,
      };
}

/** `whole` must have every section. The experiment is given only if there is no fault. */
export function checkExperiment(
  whole: unknown,
  kind: keyof typeof SCHEMAS,
): { experiment?: Experiment; faults: Fault[] } {
  const { data, error } = SCHEMAS[kind].safeParse(whole, { error: plainMessage });
  if (error) return { faults: error.issues };
  const faults = [...namesakes(data), ...encoderFaults(data), ...languageFaults(data)];
  return faults.length > 0 ? { faults } : { experiment: data, faults };
}

/** With stages and arms by their names, as `--set` and sweeps take it. */
export function namePath(whole: unknown, path: readonly PropertyKey[]): string {
  let value = whole;
  const names = path.map((key) => {
    value = (value as Partial<Record<PropertyKey, unknown>> | null | undefined)?.[key];
    const name = typeof key === 'number' && (value as { name?: unknown } | null | undefined)?.name;
    return typeof name === 'string' && name ? name : String(key);
  });
  return names.join('.');
}
