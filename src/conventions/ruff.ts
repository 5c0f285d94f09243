// What a project's ruff settings ask of a docstring.
import type { Layout } from '../python/layout';
import { ruleOf } from '../data/sources/exclusions';
import { listOf, tableOf, type Table } from './configFiles';

const RUFF_LINE_LENGTH = 88;
/** Of the rules that matter here, the one that ruff checks unasked. */
const DEFAULT_SELECTION = ['PIE790'];

/** Ruff still reads the keys of `lint` from the table above it. */
export const lintTable = (ruff: Table): Table => ({ ...ruff, ...tableOf(ruff.lint) });

/** `D` and `D1` select D100, but `D` does not select DOC201. Gives the selector's length, or -1. */
function reach(selectors: readonly string[], code: string): number {
  const lengths = selectors.map((selector) => {
    if (selector === 'ALL') return 0;
    const isPrefix = code.startsWith(selector) && !/[A-Z]/.test(code.charAt(selector.length));
    return isPrefix ? selector.length : -1;
  });
  return Math.max(-1, ...lengths);
}

export function ruffLayout(ruff: Table): Partial<Layout> {
  const lint = lintTable(ruff);
  const selected = [...listOf(lint.select ?? DEFAULT_SELECTION), ...listOf(lint['extend-select'])];
  const ignored = [...listOf(lint.ignore), ...listOf(lint['extend-ignore'])];
  const { convention } = tableOf(lint.pydocstyle);
  const isOn = (code: string) => reach(selected, code) > reach(ignored, code);
  // A convention turns these off, unless they are selected by their whole code.
  const survives = (code: string) => isOn(code) && (!convention || selected.includes(code));
  const lengths = [
    ruff['line-length'] ?? RUFF_LINE_LENGTH,
    tableOf(lint.pycodestyle)['max-line-length'],
    tableOf(lint.pycodestyle)['max-doc-length'],
  ];
  return {
    lineLength: Math.min(...lengths.filter((length) => typeof length === 'number')),
    summaryBelowQuotes:
      survives('D213') && !(convention === 'google' ? isOn('D212') : survives('D212')),
    blankLastLine: survives('D413'),
    replacesPlaceholder: isOn('PIE790'),
  };
}

function withoutBraces(glob: string): string[] {
  const [whole, choices] = /\{([^{}]*)\}/.exec(glob) ?? [];
  if (whole === undefined) return [glob.replace(/^\.\//, '/')];
  return choices.split(',').flatMap((choice) => withoutBraces(glob.replace(whole, choice)));
}

/** Ruff's globs are read as git would read them, which differs only in rare forms. */
export function globTest(globs: readonly string[]): (path: string) => boolean {
  const rule = ruleOf('', globs.flatMap(withoutBraces));
  return (path) => rule(path) === true;
}

/** Whether ruff passes over a file, or over its missing docstrings of this code. */
export function ruffExclusion(ruff: Table): (path: string, code: string) => boolean {
  const lint = lintTable(ruff);
  const isExcluded = globTest(
    [ruff.exclude, ruff['extend-exclude'], tableOf(ruff.lint).exclude].flatMap(listOf),
  );
  const perFile = [lint['per-file-ignores'], lint['extend-per-file-ignores']]
    .flatMap((table) => Object.entries(tableOf(table)))
    .map(([glob, codes]) => ({
      matches: globTest([glob.replace(/^!/, '')]),
      isNegated: glob.startsWith('!'),
      codes: listOf(codes),
    }));
  return (path, code) =>
    isExcluded(path) ||
    perFile.some(
      ({ matches, isNegated, codes }) => reach(codes, code) >= 0 && matches(path) !== isNegated,
    );
}
