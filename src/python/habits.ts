// What a project's docstrings show of its conventions. They are found by their quotes, with no parser.
import { STYLES, type Layout } from './layout';
import { cleanDocstring } from './literal';
import type { Place } from './places';
import { readSections, type Section } from './sections';

const DOCSTRING = /:[ \t]*(?:#.*)?\r?\n\s*[ru]?("""|''')([^]*?)\1/gi;

/** Undefined where too few sections tell. */
function repeatsTypes(sections: readonly Section[], kinds: Place['kind'][]): boolean | undefined {
  const entries = sections.flatMap(({ kind, entries }) => (kinds.includes(kind) ? entries : []));
  const described = entries.filter(({ description }) => description !== undefined).length;
  const typed = entries.filter(({ type }) => type).length;
  return described < 5 ? undefined : 2 * typed >= described;
}

export function findHabits(sources: readonly string[]): Partial<Layout> {
  const docstrings = sources
    .flatMap((source) => Array.from(source.matchAll(DOCSTRING), (found) => found[2]))
    .map((value) => readSections(cleanDocstring(value.replaceAll('\r', '')).split('\n')))
    .filter(({ length }) => length > 0);
  const votes = (style: string) => docstrings.filter(([first]) => first.style === style).length;
  const sections = docstrings.flat();
  const parameterTypes = repeatsTypes(sections, ['parameter']);
  return {
    style: STYLES.toSorted((a, b) => votes(b) - votes(a))[0],
    parameterTypes,
    resultTypes: repeatsTypes(sections, ['returns', 'yields']) ?? parameterTypes,
  };
}

/** Whether there are many functions, and nearly all of them say what they return. */
export function isAnnotated(sources: readonly string[]): boolean {
  const count = (pattern: RegExp) =>
    sources.reduce((sum, source) => sum + (source.match(pattern)?.length ?? 0), 0);
  const functions = count(/^[ \t]*(?:async )?def /gm);
  return functions >= 20 && count(/\) *->/g) >= 0.8 * functions;
}
