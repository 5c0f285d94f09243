// Which paths are left out, by git's rules: a .gitignore speaks for its own folder, a deeper one
// overrules it, and the user's own patterns overrule them all.
import ignore from 'ignore';

/** True to leave a path out, false to keep it, and undefined if the rule does not speak of it. */
export type Rule = (path: string) => boolean | undefined;

/** A .gitignore, or a list like it, from outside the folder that is read. */
export interface OuterIgnore {
  text: string;
  /** The way from its folder to the one that is read: empty, or ending in a slash. */
  between: string;
}

/** `base` begins every path that the rule is asked about. A folder's path ends in a slash. */
export function ruleOf(base: string, patterns: string | readonly string[], between = ''): Rule {
  const list = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
  return (path) => {
    const inner = between + path.slice(base.length);
    const { ignored, unignored } = inner ? list.test(inner) : {};
    return ignored ? true : unignored ? false : undefined;
  };
}

/** The last rule that speaks of a path decides. */
export const isExcluded = (rules: readonly Rule[], path: string): boolean =>
  rules.reduce((excluded, rule) => rule(path) ?? excluded, false);

/** If they ignore the folder itself, its name has overruled them. */
export function outerRules(base: string, outer: readonly OuterIgnore[]): Rule[] {
  const rules = outer.map(({ text, between }) => ruleOf(base, text, between));
  return isExcluded(rules, base) ? [] : rules;
}

const partsOf = (path: string) => path.split('/').filter((part) => !['', '.', '..'].includes(part));

/**
 * The user's patterns, for the paths under `base`. One with a slash may start there, or at any
 * folder on the way there from the root of `location`, or of `base` as it is written.
 */
export function userRule(patterns: readonly string[], base: string, location = base): Rule {
  const ways = [location, base].map((path) => partsOf(path.replaceAll('\\', '/')));
  const rebased = patterns.flatMap((written) => {
    const [, negation, pattern] = /^(!?)(.*)$/s.exec(written) ?? [];
    const parts = partsOf(pattern);
    const insides = parts.flatMap((_, at) => {
      const leads = ways.some(
        (way) => parts.slice(0, at + 1).join('/') === way.slice(-at - 1).join('/'),
      );
      const rest = parts.slice(at + 1).join('/');
      return leads ? `/${rest ? rest + (pattern.endsWith('/') ? '/' : '') : '*'}` : [];
    });
    return [pattern.replace(/^(\.\.?\/)+/, '/'), ...insides].map((one) => negation + one);
  });
  return ruleOf(base, rebased);
}
