// The work behind a review: storing the project, making its training pairs, and writing its patch.
import { fingerprint } from '../data/duplicates';
import { describeProblem, type FunctionRow } from '../data/rows';
import { fromBytes } from '../data/sources/bytes';
import { isFolder, treeOf, type FileNode } from '../data/sources/tree';
import { starterFiles } from '../data/starter';
import { messageOf } from '../errors';
import { insertDocstrings, type Definition } from '../python/insert';
import { loadParser } from '../python/parser';
import { composeDocstring } from '../python/styles';
import { importDataset, type Dataset } from '../storage/datasets';
import { readLines, saving, storeLines } from '../storage/files';
import { patchOf, readProject, type SourceFile } from './project';
import { isTaken, reviews, type Gap, type Review } from './review';

/** Namesakes with the same code share a key, and so a suggestion. */
const keyOf = (path: string, { name, code }: Definition) => `${path}:${name}:${fingerprint(code)}`;

/** Opening a folder again keeps what was decided about the functions that have not changed. */
export async function openReview(nodes: FileNode[]): Promise<Review> {
  const tree = treeOf(nodes);
  const root = tree.length === 1 && isFolder(tree[0]) ? `${tree[0].name}/` : '';
  const project = await readProject(tree);
  const files = project.files.map((file) => ({ ...file, path: file.path.slice(root.length) }));
  if (files.length === 0)
    throw new Error(
      project.problems.map(describeProblem).at(0) ?? 'There are no Python files in it.',
    );
  const gaps = new Map<string, Gap>();
  for (const { path, definitions } of files) {
    for (const definition of definitions) {
      const { name, line, code, signature } = definition;
      const key = keyOf(path, definition);
      if (signature) gaps.set(key, { key, path, name, line, code, signature });
    }
  }
  const [{ name }] = tree;
  const documented = files
    .flatMap(({ definitions }) => definitions)
    .filter(({ docstring }) => docstring !== null).length;
  return saving(async () => {
    const stored = { sources: await storeLines(files), gaps: await storeLines(gaps.values()) };
    const fresh = { model: 'starter', suggestions: {}, style: project.style };
    const review = {
      ...fresh,
      ...(await reviews.get(name)),
      name,
      openedAt: Date.now(),
      documented,
      problems: project.problems,
      files: stored,
    };
    await reviews.put(name, review);
    return review;
  });
}

/** A package of the standard library, so that there is something to try. */
export async function openExample(): Promise<Review> {
  const files = Object.entries(await starterFiles()).filter(([path]) =>
    path.startsWith('wsgiref/'),
  );
  return openReview(
    files.map(([path, bytes]) => ({
      name: path.replace('/', ' (example)/'),
      open: () => Promise.resolve(fromBytes(bytes)),
    })),
  );
}

/** The project's documented functions, and those whose suggestion was rewritten by hand. */
export async function trainingPairs(review: Review): Promise<Dataset> {
  const rows = (await readLines<SourceFile>(review, 'sources')).flatMap(({ path, definitions }) =>
    definitions.flatMap((definition): FunctionRow[] => {
      const { name, line, code } = definition;
      const suggestion = review.suggestions[keyOf(path, definition)];
      const docstring =
        definition.docstring ?? (suggestion?.decision === 'edited' ? suggestion.text : null);
      return docstring
        ? [{ kind: 'function', project: review.name, path, name, line, code, docstring }]
        : [];
    }),
  );
  return importDataset(review.name, rows);
}

export async function reviewPatch(review: Review): Promise<{ patch: string; refused: string[] }> {
  const parse = await loadParser();
  const result = { patch: '', refused: [] as string[] };
  for (const { path, text, definitions } of await readLines<SourceFile>(review, 'sources')) {
    const docstrings = new Map<number, string>();
    for (const definition of definitions) {
      const suggestion = review.suggestions[keyOf(path, definition)];
      if (definition.signature && isTaken(suggestion))
        docstrings.set(
          definition.index,
          composeDocstring(suggestion.text, definition.signature, review.style),
        );
    }
    try {
      if (docstrings.size > 0)
        result.patch += patchOf(path, text, insertDocstrings(parse, text, docstrings));
    } catch (error) {
      result.refused.push(`${path}: ${messageOf(error)}`);
    }
  }
  return result;
}
