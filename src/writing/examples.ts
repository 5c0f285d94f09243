// Gives functions examples from their own project, for a model that has learned to read those.
import { fingerprint } from '../data/duplicates';
import { byEmbedding, chooseExamples } from '../data/examples';
import type { Pair } from '../data/pairs';
import { firstParagraph, plainSummary } from '../data/text';
import { openModel } from '../model/files/open';
import type { ModelLoader } from '../model/loader';
import type { PythonFunction, Subject } from '../python/functions';
import { Embedder } from '../training/embedding';
import { shippedFolder } from '../training/shippedModels';

export type Located = Pick<Pair, 'project' | 'path'>;
export type Documented = Located & Pick<Pair, 'code' | 'summary'>;

/** Of one project. Embedding more would take longer than writing a few docstrings. */
const MOST_CANDIDATES = 2000;

export const documentedAmong = (
  place: Located,
  functions: readonly (Subject & Pick<PythonFunction, 'docstring'>)[],
): Documented[] =>
  functions.flatMap(({ code, docstring, scope }) => {
    const summary = firstParagraph(docstring ?? '');
    return summary && !scope ? { ...place, code, summary } : [];
  });

/** The sample depends on neither the order nor the paths. */
function candidatesOf(pool: readonly Documented[]): Pair[] {
  const ranked = pool
    .map((pair) => ({ pair, rank: fingerprint(pair.code) }))
    .sort((a, b) => a.rank - b.rank || a.pair.summary.localeCompare(b.pair.summary, 'en'));
  return [...Map.groupBy(ranked, ({ pair }) => pair.project).values()]
    .flatMap((ofProject) => ofProject.slice(0, MOST_CANDIDATES))
    .map(({ pair }) => ({
      ...pair,
      name: '',
      split: undefined,
      summary: plainSummary(pair.summary),
    }));
}

/** It chooses with the lab's own encoder, which is loaded when it is first needed. */
export class ExampleFinder {
  private readonly vectors = new Map<string, Float32Array>();
  private embedder: Promise<Embedder> | undefined;

  constructor(private readonly loader: ModelLoader) {}

  /** Classes and modules get none. */
  async attach<One extends Subject>(
    subjects: readonly One[],
    placeOf: (subject: One) => Located,
    pool: readonly Documented[],
    count: number,
  ): Promise<One[]> {
    const queries = subjects.map((subject) => ({
      ...placeOf(subject),
      code: subject.code,
      name: '',
      summary: '',
    }));
    const retriever = byEmbedding((codes) => this.embed(codes));
    const chosen = await chooseExamples(queries, 'train', candidatesOf(pool), count, retriever);
    return subjects.map((subject, index) => ({
      ...subject,
      examples: subject.scope
        ? []
        : chosen[index].map(({ code, summary }) => ({ code, summary, language: subject.language })),
    }));
  }

  private async embed(codes: string[]): Promise<Float32Array[]> {
    const folder = shippedFolder('encoder');
    this.embedder ??= openModel({ folder, base: folder }).then((saved) =>
      Embedder.open(saved, this.loader),
    );
    const fresh = [...new Set(codes)].filter((code) => !this.vectors.has(code));
    const vectors = await (await this.embedder).embedCode(fresh);
    fresh.forEach((code, index) => this.vectors.set(code, vectors[index]));
    return codes.flatMap((code) => this.vectors.get(code) ?? []);
  }
}
