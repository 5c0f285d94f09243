// Applies a project's settings and rules to its files.
import type { ClassFacts } from '../python/classes';
import type { Definition } from '../python/definitions';
import { findHabits, isAnnotated } from '../python/habits';
import { USUAL_LAYOUT, type Layout } from '../python/layout';
import type { Parse } from '../python/parser';
import { Inheritance } from './inheritance';
import type { Root, Source } from './roots';
import { isTestFile, rulesInForce, type Rule, type Switches } from './rules';
import { withoutUndefined, type Strictness } from './settings';

/** How a project's docstrings are drawn, and which of them get sections. */
export interface Framing {
  layout: Layout;
  /** Without it, every function gets its sections. */
  strictness?: Strictness;
  summaryOnly?: boolean;
}

export class Conventions {
  private readonly inheritance: Inheritance;
  private readonly rules: Rule[];
  private readonly given = new Map<string, string>();
  private reading: Promise<Source[]> | undefined;
  private findingFraming: Promise<Framing> | undefined;

  constructor(
    parse: Parse,
    readonly root: Root,
    switches: Switches,
  ) {
    this.inheritance = new Inheritance(parse, () => this.sources());
    this.rules = rulesInForce(root.settings.switches, switches);
  }

  /** A file that was given counts even if git ignores it. */
  private sources(): Promise<Source[]> {
    return (this.reading ??= this.root
      .sources()
      .then((found) => [
        ...found.filter(({ path }) => !this.given.has(path)),
        ...Array.from(this.given, ([path, text]) => ({ path, text })),
      ]));
  }

  private async findFraming(): Promise<Framing> {
    const { layout, strictness, summaryOnly } = this.root.settings;
    const sources = await this.sources();
    const annotated = isAnnotated(
      sources.flatMap(({ path, text }) => (isTestFile(path) ? [] : text)),
    );
    return {
      layout: {
        ...USUAL_LAYOUT,
        ...withoutUndefined(findHabits(sources.map(({ text }) => text))),
        ...layout,
      },
      strictness: {
        needsParameterTypes: annotated,
        needsResultType: annotated,
        needsEveryRaise: true,
        ...strictness,
      },
      summaryOnly,
    };
  }

  /** What the settings state, and otherwise what the project's code shows. */
  framing(): Promise<Framing> {
    return (this.findingFraming ??= this.findFraming());
  }

  /** Every file must be added before any is asked about. `path` is from the root, here and below. */
  add({ path, text }: Source, classes: readonly ClassFacts[]): void {
    this.given.set(path, text);
    this.inheritance.add(path, classes);
  }

  private excludes(path: string, code: string): boolean {
    const { settings, settingsFolder } = this.root;
    return settings.excludes(`${this.root.path}/${path}`.slice(settingsFolder.length + 1), code);
  }

  private async applies(
    rule: Rule,
    path: string,
    { name, scope, site }: Definition,
  ): Promise<boolean> {
    const { root, inheritance } = this;
    if (rule === 'excluded') return this.excludes(path, site?.missingCode ?? '');
    // A folder that nothing marks as a root may itself be one of tests.
    if (rule === 'tests')
      return isTestFile(root.isMarked ? path : `${root.path.replace(/.*\//, '')}/${path}`);
    if (rule === 'classes') return scope === 'class';
    if (rule === 'modules') return scope === 'module';
    if (site?.traits.includes(rule)) return true;
    return rule === 'overrides' && !scope && inheritance.overridesDocumented(path, name);
  }

  /** The rule by which a definition is left without a docstring, if there is one. */
  async ruleAgainst(path: string, definition: Definition): Promise<Rule | undefined> {
    for (const rule of this.rules) if (await this.applies(rule, path, definition)) return rule;
    return undefined;
  }

  /** What counts of a docstring's staleness. It does in private functions and tests too. */
  stalenessOf(path: string, { staleness, site }: Definition): Definition['staleness'] {
    const { settings } = this.root;
    if (!staleness) return undefined;
    if (this.rules.includes('excluded') && this.excludes(path, 'D417')) return undefined;
    if (this.rules.includes('noqa') && site?.traits.includes('noqa-sections')) return undefined;
    const mismatches = staleness.mismatches.filter(
      ({ name }) => settings.documentsStars || !name.startsWith('*'),
    );
    return mismatches.length > 0 ? { ...staleness, mismatches } : undefined;
  }
}
