// The documented functions of the projects that some files belong to, as those files' texts change.
import type { Root } from '../conventions/roots';
import { faultOf, findFunctions } from '../python/functions';
import type { Parse } from '../python/parser';
import { documentedAmong, type Documented, type Located } from '../writing/examples';
import type { ProjectFile } from '../writing/project';

const keyOf = ({ project, path }: Located) => `${project}\n${path}`;

const locate = ({ conventions, inRoot }: ProjectFile): Located => ({
  project: conventions.root.path,
  path: inRoot,
});

export class ExamplePool {
  private readonly given: Map<string, ProjectFile>;
  private readonly read = new Map<string, { text: string; functions: Documented[] }>();
  private readonly roots = new Set<Root>();

  constructor(
    private readonly parse: Parse,
    files: readonly ProjectFile[],
  ) {
    this.given = new Map(files.map((file) => [file.path, file]));
  }

  /** Of a file that was given. */
  placeOf(path: string): Located {
    const file = this.given.get(path);
    return file ? locate(file) : { project: '', path };
  }

  /** `changed` has the present text of some of the given files. The rest of each project is read once. */
  async functions(changed: ReadonlyMap<string, string>): Promise<Documented[]> {
    for (const {
      conventions: { root },
    } of this.given.values()) {
      if (this.roots.has(root)) continue;
      this.roots.add(root);
      for (const { path, text } of await root.sources())
        this.put({ project: root.path, path }, text);
    }
    for (const [path, file] of this.given) this.put(locate(file), changed.get(path) ?? file.text);
    return [...this.read.values()].flatMap(({ functions }) => functions);
  }

  private put(place: Located, text: string): void {
    if (this.read.get(keyOf(place))?.text === text) return;
    const sound = findFunctions(this.parse, text).functions.filter((found) => !faultOf(found));
    this.read.set(keyOf(place), { text, functions: documentedAmong(place, sound) });
  }
}
