// Tells whether a method overrides one that has a docstring, which `help` and Sphinx then show for it.
import { CLASS_NODES, classesAmong, type ClassFacts } from '../python/classes';
import { parseable } from '../python/definitions';
import type { Parse } from '../python/parser';
import type { Source } from './roots';

interface Located extends ClassFacts {
  path: string;
}

/** Dotted, and a package's `__init__.py` is the package. */
const moduleOf = (path: string) => path.replace(/(\/?__init__)?\.\w+$/, '').replaceAll('/', '.');

/** Of a name that begins with dots, as seen from the file at `path`. */
function absolute(name: string, path: string): string {
  const dots = name.search(/[^.]|$/);
  return [...path.split('/').slice(0, -dots), name.slice(dots)].join('.');
}

export class Inheritance {
  private readonly classes = new Map<string, Located[]>();
  private readonly pathsByName = new Map<string, Source[]>();
  private readonly packages = new Set<string>();
  private indexing: Promise<void> | undefined;

  /** Other files are read only if a base is imported, and parsed only if they may define it. */
  constructor(
    private readonly parse: Parse,
    private readonly sources: () => Promise<Source[]>,
  ) {}

  /** Takes a file that has been parsed already. */
  add(path: string, classes: readonly ClassFacts[]): Located[] {
    const located = classes.map((facts) => ({ ...facts, path }));
    this.classes.set(path, located);
    return located;
  }

  private async index(): Promise<void> {
    for (const source of await this.sources()) {
      for (const part of moduleOf(source.path).split('.')) this.packages.add(part);
      for (const [, name] of source.text.matchAll(/^[ \t]*class +([\p{L}\p{N}_]+)/gmu))
        this.pathsByName.set(name, [...(this.pathsByName.get(name) ?? []), source]);
    }
  }

  /** The classes of the project that a base may be. A package may export it from any of its modules. */
  private async resolve(base: string, heir: Located): Promise<Located[]> {
    const local = this.classes
      .get(heir.path)
      ?.filter((one) => one !== heir && `.${one.name}`.endsWith(`.${base}`));
    if (local?.length) return local;
    await (this.indexing ??= this.index());
    const dotted = base.startsWith('.') ? absolute(base, heir.path) : base;
    const parts = dotted.split('.');
    const name = parts[parts.length - 1];
    if (parts.length > 1 && !base.startsWith('.') && !this.packages.has(parts[0])) return [];

    const namesakes = (this.pathsByName.get(name) ?? [])
      .flatMap(
        ({ path, text }) =>
          this.classes.get(path) ??
          this.add(
            path,
            this.parse(parseable(text), (root) =>
              classesAmong(root.descendantsOfType(CLASS_NODES)),
            ),
          ),
      )
      .filter((one) => one !== heir && `.${one.name}`.endsWith(`.${name}`));
    const fullName = (one: Located) => `.${moduleOf(one.path)}.${one.name}`;
    const exact = namesakes.filter((one) => fullName(one).endsWith(`.${dotted}`));
    if (exact.length > 0) return exact;
    const exported = namesakes.filter((one) =>
      fullName(one).includes(`.${parts.slice(0, -1).join('.')}.`),
    );
    return exported.length > 0 ? exported : namesakes;
  }

  /** `name` is the method's, dotted. Its file must have been added. */
  async overridesDocumented(path: string, name: string): Promise<boolean> {
    const split = name.lastIndexOf('.');
    const method = name.slice(split + 1);
    const seen = new Set(
      this.classes.get(path)?.filter((one) => one.name === name.slice(0, Math.max(0, split))),
    );
    // A set that grows while it is walked gives its new members too.
    for (const heir of seen) {
      for (const base of heir.bases) {
        for (const ancestor of await this.resolve(base, heir)) {
          if (ancestor.documented.includes(method)) return true;
          seen.add(ancestor);
        }
      }
    }
    return false;
  }
}
