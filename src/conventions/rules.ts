// The reasons for which a definition is left without a docstring. Each can be switched.

/** In the order in which they are tried, with how a summary names each. */
export const RULES = {
  excluded: "excluded by the project's settings",
  tests: 'in tests',
  noqa: 'marked noqa',
  nested: 'nested',
  private: 'private',
  magic: 'magic',
  setters: 'setters',
  overrides: 'overrides',
  frameworks: 'whose docstring a framework shows',
  classes: 'classes',
  modules: 'modules',
};
export type Rule = keyof typeof RULES;
export const RULE_NAMES = Object.keys(RULES) as Rule[];

/** Rules to turn off, and rules to turn on. */
export interface Switches {
  document?: Rule[];
  skip?: Rule[];
}

const OFF_BY_DEFAULT: Rule[] = ['classes', 'modules'];

/** Later switches overrule earlier ones. */
export function rulesInForce(...switches: Switches[]): Rule[] {
  const off = new Set(OFF_BY_DEFAULT);
  for (const { document = [], skip = [] } of switches) {
    for (const rule of document) off.add(rule);
    for (const rule of skip) off.delete(rule);
  }
  return RULE_NAMES.filter((rule) => !off.has(rule));
}

/** `path` is from the project's root. */
export const isTestFile = (path: string): boolean =>
  /(^|\/)(tests?\/|(test_[^/]*|[^/]*_tests?|tests?|conftest)\.py$)/.test(path);

export type RuleCounts = Partial<Record<Rule, number>>;

export function describeLeftAlone(counts: RuleCounts): string | undefined {
  const parts = RULE_NAMES.flatMap((rule) =>
    counts[rule] ? `${counts[rule]} ${RULES[rule]}` : [],
  );
  return parts.length > 0 ? `Left alone: ${parts.join(', ')}.` : undefined;
}
