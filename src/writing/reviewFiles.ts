// The work behind a review: storing the project, making its training pairs, and writing its patch.
import { fingerprint } from '../data/duplicates';
import { describeProblem, type FunctionRow } from '../data/rows';
import { fromBytes } from '../data/sources/bytes';
import { isFolder, treeOf, type FileNode } from '../data/sources/tree';
import { starterFiles } from '../data/starter';
import { messageOf } from '../errors';
import type { Definition } from '../python/definitions';
import { insertDocstrings } from '../python/insert';
import { loadParser } from '../python/parser';
import { composeDocstring } from '../python/styles';
import { importDataset, type Dataset } from '../storage/datasets';
import { readLines, saving, storeLines } from '../storage/files';
import { patchOf, readProject, type SourceFile } from './project';
import { afterMoves, findMoves } from './rematch';
import { isTaken, reviews, type Gap, type Placed, type Review } from './review';

/** Namesakes with the same code share a key, and so a suggestion. */
const keyOf = (path: string, { name, code }: Definition) => `${path}:${name}:${fingerprint(code)}`;

const placedIn = (files: readonly SourceFile[]): Placed[] =>
  files.flatMap(({ path, definitions }) =>
    definitions.map((one) => ({
      key: keyOf(path, one),
      path,
      name: one.name,
      code: one.code,
      scope: one.scope,
    })),
  );

const functionNames = (placed: readonly Placed[]) =>
  new Set(placed.filter(({ scope }) => !scope).map(({ name }) => name));

/** A page cannot see where a folder lies, so it is the same project if half of its functions' names are. */
async function findEarlier(folder: string, functions: readonly Placed[]) {
  const names = functionNames(functions);
  const stored = new Map(await reviews.entries());
  const namesakes = [];
  for (const [name, review] of stored) {
    if (name !== folder && name.replace(/ \(\d+\)$/, '') !== folder) continue;
    const placed = placedIn(await readLines<SourceFile>(review, 'sources'));
    const own = functionNames(placed);
    const shared = [...own].filter((one) => names.has(one)).length;
    const fewer = Math.min(own.size, names.size);
    namesakes.push({ name, review, placed, share: fewer === 0 ? 0.5 : shared / fewer });
  }
  const best = namesakes.sort((a, b) => b.share - a.share).at(0);
  if (best && best.share >= 0.5) return best;
  let name = folder;
  for (let count = 2; stored.has(name); count++) name = `${folder} (${count})`;
  return { name, review: undefined, placed: [] };
}

/** Opening a folder again keeps what was decided, wherever its functions have gone. */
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
      const { name, line, code, context, scope, signature } = definition;
      const key = keyOf(path, definition);
      if (signature) gaps.set(key, { key, path, name, line, code, context, scope, signature });
    }
  }
  const functions = placedIn(files);
  const { name, review: earlier, placed } = await findEarlier(tree[0].name, functions);
  // A decided function that is gone may come back, as with a change of branch.
  const known = [
    ...placed,
    ...(earlier?.files.absent ? await readLines<Placed>(earlier, 'absent') : []),
  ];
  const moves = findMoves(await loadParser(), known, functions);
  const found = new Set([...functions.map(({ key }) => key), ...moves.map(({ from }) => from)]);
  const absent = known.filter(({ key }) => !found.has(key) && earlier?.suggestions[key]?.decision);
  const documented = files
    .flatMap(({ definitions }) => definitions)
    .filter(({ docstring }) => docstring !== null).length;
  return saving(async () => {
    const read = {
      openedAt: Date.now(),
      documented,
      problems: project.problems,
      files: {
        sources: await storeLines(files),
        gaps: await storeLines(gaps.values()),
        absent: await storeLines(absent),
      },
    };
    const fresh = { name, model: 'starter', suggestions: {}, style: project.style, ...read };
    await (earlier
      ? reviews.update(name, (review) => ({
          ...review,
          ...read,
          suggestions: afterMoves(review.suggestions, moves),
        }))
      : reviews.put(name, fresh));
    return (await reviews.get(name)) ?? fresh;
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
      const { name, line, code, context, scope, signature } = definition;
      const suggestion = review.suggestions[keyOf(path, definition)];
      const isEdited = signature && suggestion?.decision === 'edited';
      const docstring = isEdited
        ? composeDocstring(suggestion, signature, review.style)
        : definition.docstring;
      return docstring
        ? [
            {
              kind: 'function',
              project: review.name,
              path,
              name,
              line,
              code,
              docstring,
              context,
              scope,
            },
          ]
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
          composeDocstring(suggestion, definition.signature, review.style),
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
