// Brings the data and the models that experiments name on disk into the browser, each once.
import { resolve } from 'node:path';
import type { Language } from '../data/languages';
import type { PathsSource, Source } from '../data/source';
import { exampleUsersOf, namesModel } from '../training/experiment/resolve';
import type { Experiment } from '../training/experiment/schema';
import type { Lab } from './lab';
import { rebased } from './outFolder';

function pathsOf(source: Source): PathsSource | undefined {
  if (typeof source === 'string' || 'hub' in source) return undefined;
  return 'paths' in source ? source : source.from;
}

export class Importer {
  private readonly sources = new Map<string, Source>();
  private readonly models = new Map<string, string>();

  /** Paths are relative to `base`. */
  constructor(
    private readonly lab: Lab,
    private readonly base: string,
    private readonly out: string,
  ) {}

  /** Returns the experiment with its inputs under the names that the browser knows them by. */
  async importInputs(written: Experiment): Promise<Experiment> {
    // Through JSON, so that no two of its parts are one object.
    const experiment = JSON.parse(JSON.stringify(written)) as Experiment;
    const { data, encoders, model, bertScore } = experiment;
    for (const user of [data, ...encoders])
      user.source &&= await this.importSource(user.source, data.language);
    model.pretrained &&= await this.importModel(model.pretrained);
    if (bertScore) bertScore.model = await this.importModel(bertScore.model);
    for (const user of exampleUsersOf(experiment)) {
      const names = [];
      for (const name of [user.examples ?? []].flat())
        names.push(namesModel(experiment, name) ? await this.importModel(name) : name);
      user.examples = Array.isArray(user.examples) ? names : names[0];
    }
    return experiment;
  }

  private async importSource(source: Source, language: Language): Promise<Source> {
    const { lab, base, out } = this;
    const named = pathsOf(source);
    if (!named) return source;
    const from = language === 'python' ? named : { language, ...named };
    const key = JSON.stringify(from);
    const imported = this.sources.get(key) ?? {
      ...(await lab.importPaths({ ...from, paths: from.paths.map((path) => resolve(base, path)) })),
      from: rebased(from, base, out),
    };
    this.sources.set(key, imported);
    return imported;
  }

  private async importModel(name: string): Promise<string> {
    const found = this.models.get(name) ?? (await this.lab.findModel(name, this.base));
    this.models.set(name, found);
    return found;
  }
}
