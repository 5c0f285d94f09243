// The three usual layouts of a docstring: recognising them, and writing their sections.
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

const join = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(' ');
const defaultOf = (value?: string) => value && `Defaults to ${value}.`;
const valueOf = ({ type, expression }: Outcome) =>
  expression ? `\`\`${expression}\`\`` : type ? undefined : 'The result.';
const indented = (lines: (string | undefined)[]) =>
  lines.filter(Boolean).map((line) => `    ${line}`);

function google({ parameters, returns, yields, raises }: Signature): string[][] {
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? [`${title}:`, ...indented(lines)] : [];
  const outcome = (given?: Outcome) =>
    given ? [[given.type, valueOf(given)].filter(Boolean).join(': ')] : [];
  return [
    section(
      'Args',
      parameters.map(({ name, type, default: value }) =>
        join(`${join(name, type && `(${type})`)}:`, defaultOf(value)),
      ),
    ),
    section('Returns', outcome(returns)),
    section('Yields', outcome(yields)),
    section(
      'Raises',
      raises.map((name) => `${name}:`),
    ),
  ];
}

function numpy({ parameters, returns, yields, raises }: Signature): string[][] {
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? [title, '-'.repeat(title.length), ...lines] : [];
  const outcome = (given?: Outcome) =>
    given ? [given.type ?? 'object', ...indented([valueOf(given)])] : [];
  return [
    section(
      'Parameters',
      parameters.flatMap(({ name, type, default: value }) => [
        join(name, type && `: ${type}`),
        ...indented([defaultOf(value)]),
      ]),
    ),
    section('Returns', outcome(returns)),
    section('Yields', outcome(yields)),
    section('Raises', raises),
  ];
}

function sphinx({ parameters, returns, yields, raises }: Signature): string[][] {
  const outcome = (field: string, typeField: string, given?: Outcome) =>
    given ? [join(`:${field}:`, valueOf(given)), given.type && `:${typeField}: ${given.type}`] : [];
  const lines = [
    ...parameters.flatMap(({ name, type, default: value }) => {
      const bare = name.replace(/^\*+/, '');
      return [join(`:param ${bare}:`, defaultOf(value)), type && `:type ${bare}: ${type}`];
    }),
    ...outcome('returns', 'rtype', returns),
    ...outcome('yields', 'ytype', yields),
    ...raises.map((name) => `:raises ${name}:`),
  ];
  return [lines.filter((line) => line !== undefined)];
}

/** A docstring's value, with no margin. */
export function composeDocstring(summary: string, signature: Signature, style: Style): string {
  const sections = { google, numpy, sphinx }[style](signature).filter(({ length }) => length > 0);
  return [summary.trim(), ...sections.map((lines) => lines.join('\n'))].join('\n\n');
}
