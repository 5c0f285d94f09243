// The three usual layouts of a docstring: recognising them, and writing their sections.
import { placeKey, type Descriptions, type Place } from './places';
import type { Outcome, Signature } from './signature';

export const STYLES = ['google', 'numpy', 'sphinx'] as const;
export type Style = (typeof STYLES)[number];

const MARKS: Record<Style, RegExp> = {
  google: /^\s*(Args|Arguments|Returns|Yields|Raises):\s*$/m,
  numpy: /^\s*(Parameters|Returns|Yields|Raises)\s*\n\s*-{3,}/m,
  sphinx: /^\s*:(param|returns?|rtype|raises?)\b/m,
};

/** The style that most of these docstrings have, and Google's if none has one. */
export function detectStyle(docstrings: readonly string[]): Style {
  const votes = (style: Style) => docstrings.filter((text) => MARKS[style].test(text)).length;
  return STYLES.toSorted((a, b) => votes(b) - votes(a))[0];
}

/** One line of a section, with whatever is known of it. */
interface Entry {
  name: string;
  type?: string;
  text?: string;
}
type Entries = Record<Place['kind'], Entry[]>;

const join = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(' ');
const indented = (lines: (string | undefined)[]) =>
  lines.filter(Boolean).map((line) => `    ${line}`);

/** A result that has no description is given by its expression, where that is short. */
function entriesOf(signature: Signature, descriptions: Descriptions): Entries {
  const textOf = (kind: Place['kind'], name = '') => descriptions[placeKey({ kind, name })];
  const valueOf = ({ type, expression }: Outcome) =>
    expression ? `\`\`${expression}\`\`` : type ? undefined : 'The result.';
  const outcome = (kind: 'returns' | 'yields') => {
    const given = signature[kind];
    return given ? [{ name: '', type: given.type, text: textOf(kind) || valueOf(given) }] : [];
  };
  return {
    parameter: signature.parameters.map(({ name, type, default: value }) => ({
      name,
      type,
      text: join(textOf('parameter', name), value && `Defaults to ${value}.`),
    })),
    returns: outcome('returns'),
    yields: outcome('yields'),
    raises: signature.raises.map((name) => ({ name, text: textOf('raises', name) })),
  };
}

function google({ parameter, returns, yields, raises }: Entries): string[][] {
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? [`${title}:`, ...indented(lines)] : [];
  const named = ({ name, type, text }: Entry) => join(`${join(name, type && `(${type})`)}:`, text);
  const outcome = ({ type, text }: Entry) => [type, text].filter(Boolean).join(': ');
  return [
    section('Args', parameter.map(named)),
    section('Returns', returns.map(outcome)),
    section('Yields', yields.map(outcome)),
    section('Raises', raises.map(named)),
  ];
}

function numpy({ parameter, returns, yields, raises }: Entries): string[][] {
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? [title, '-'.repeat(title.length), ...lines] : [];
  const named = ({ name, type, text }: Entry) => [
    join(name, type && `: ${type}`),
    ...indented([text]),
  ];
  const outcome = ({ type, text }: Entry) => [type ?? 'object', ...indented([text])];
  return [
    section('Parameters', parameter.flatMap(named)),
    section('Returns', returns.flatMap(outcome)),
    section('Yields', yields.flatMap(outcome)),
    section('Raises', raises.flatMap(named)),
  ];
}

function sphinx({ parameter, returns, yields, raises }: Entries): string[][] {
  const fields =
    (field: string, typeField: string) =>
    ({ name, type, text }: Entry) => {
      const bare = name.replace(/^\*+/, '');
      return [
        join(`:${join(field, bare)}:`, text),
        ...(type ? [`:${join(typeField, bare)}: ${type}`] : []),
      ];
    };
  return [
    [
      ...parameter.flatMap(fields('param', 'type')),
      ...returns.flatMap(fields('returns', 'rtype')),
      ...yields.flatMap(fields('yields', 'ytype')),
      ...raises.flatMap(fields('raises', 'type')),
    ],
  ];
}

/** The words of a docstring, in no style. */
export interface Wording {
  /** The summary. */
  text: string;
  descriptions?: Descriptions;
}

/** A docstring's value, with no margin. */
export function composeDocstring(
  { text, descriptions = {} }: Wording,
  signature: Signature,
  style: Style,
): string {
  const entries = entriesOf(signature, descriptions);
  const sections = { google, numpy, sphinx }[style](entries).filter(({ length }) => length > 0);
  return [text.trim(), ...sections.map((lines) => lines.join('\n'))].join('\n\n');
}
