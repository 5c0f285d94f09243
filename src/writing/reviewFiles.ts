// The work behind a review: storing the project, making its training pairs, and writing its patch.
import { foldersUnder } from '../conventions/roots';
import { fingerprint } from '../data/duplicates';
import { describeProblem, type FunctionRow } from '../data/rows';
import { fromBytes } from '../data/sources/bytes';
import { isFolder, treeOf, type FileNode } from '../data/sources/tree';
import { starterFiles } from '../data/starter';
import { messageOf } from '../errors';
import type { Definition } from '../python/definitions';
import { USUAL_LAYOUT } from '../python/layout';
import { loadParser } from '../python/parser';

import { importDataset, type Dataset } from '../storage/datasets';
import { readLines, saving, storeLines } from '../storage/files';
import { uniqueName } from '../storage/names';
import { docstringFor, gapOf } from './gaps';
import { patchOf, withDocstrings } from './patch';
import { countLeftAlone, readProject, type ProjectFile } from './project';
import { afterMoves, findMoves } from './rematch';
import {
  inStyle,
  isTaken,
  reviews,
  type KeyedGap,
  type Placed,
  type Review,
  type SourceFile,
} from './review';

/** Namesakes with the same code share a key, and so a suggestion. */
const keyOf = (path: string, { name, code }: Definition) => `${path}:${name}:${fingerprint(code)}`;

/** Each definition's gap, if it has one, whatever the rules say of it. */
function gapsIn({ path, definitions, framing = { layout: USUAL_LAYOUT } }: SourceFile) {
  return definitions.flatMap((definition) => {
    const gap = gapOf(path, definition, framing);
    if (!gap) return [];
    // A decision on a missing docstring is none on a later update of it.
    const key = keyOf(path, definition) + (gap.stale ? `:${fingerprint(gap.stale.docstring)}` : '');
    return { definition, gap: { ...gap, key } };
  });
}

async function toStore(
  { path, text, definitions, conventions }: ProjectFile,
  root: string,
): Promise<SourceFile> {
  return { path: path.slice(root.length), text, definitions, framing: await conventions.framing() };
}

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
  return { name: uniqueName(folder, stored.keys()), review: undefined, placed: [] };
}

/** Opening a folder again keeps what was decided, wherever its functions have gone. */
export async function openReview(nodes: FileNode[]): Promise<Review> {
  const tree = treeOf(nodes);
  const root = tree.length === 1 && isFolder(tree[0]) ? `${tree[0].name}/` : '';
  const project = await readProject(tree, foldersUnder(tree));
  const files = await Promise.all(project.files.map((file) => toStore(file, root)));
  if (files.length === 0)
    throw new Error(
      project.problems.map(describeProblem).at(0) ?? 'There are no Python files in it.',
    );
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
  const suggestions = afterMoves(earlier?.suggestions ?? {}, moves);
  const gaps = new Map<string, KeyedGap>();
  // What a person has decided stays, whatever the rules have come to say.
  for (const { definition, gap } of files.flatMap(gapsIn))
    if (!definition.leftFor || suggestions[gap.key]?.decision) gaps.set(gap.key, gap);
  const definitions = files.flatMap((file) => file.definitions);
  const [{ conventions }] = project.files;
  const { style } = (await conventions.framing()).layout;
  return saving(async () => {
    const read = {
      openedAt: Date.now(),
      documented: definitions.filter(({ docstring }) => docstring !== null).length,
      leftAlone: countLeftAlone(definitions),
      minConfidence: conventions.root.settings.minConfidence,
      problems: project.problems,
      files: {
        sources: await storeLines(files),
        gaps: await storeLines(gaps.values()),
        absent: await storeLines(absent),
      },
    };
    const fresh = { name, model: 'starter', suggestions: {}, style, ...read };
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
  const rows = (await readLines<SourceFile>(review, 'sources')).flatMap((file) => {
    const { path, definitions } = file;
    const edited = new Map<Definition, string>();
    for (const { definition, gap } of gapsIn(file)) {
      const suggestion = review.suggestions[gap.key];
      if (suggestion?.decision === 'edited')
        edited.set(definition, docstringFor(inStyle(gap, review.style), suggestion));
    }
    return definitions.flatMap((definition): FunctionRow[] => {
      const { name, line, code, context, scope } = definition;
      const docstring = edited.get(definition) ?? definition.docstring;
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
    });
  });
  if (rows.length === 0) throw new Error('The project has no docstrings to learn from.');
  return importDataset(review.name, rows);
}

export interface ChangedFile {
  path: string;
  before: string;
  after: string;
}

/** The files with what was accepted or edited, as texts and as a patch. */
export async function reviewChanges(review: Review) {
  const parse = await loadParser();
  const changed: ChangedFile[] = [];
  const refused: string[] = [];
  for (const file of await readLines<SourceFile>(review, 'sources')) {
    const { path, text } = file;
    const chosen = gapsIn(file).flatMap(({ definition, gap }) => {
      const wording = review.suggestions[gap.key];
      return isTaken(wording)
        ? [[definition.index, { gap: inStyle(gap, review.style), wording }] as const]
        : [];
    });
    try {
      const after = withDocstrings(parse, text, new Map(chosen));
      if (after !== text) changed.push({ path, before: text, after });
    } catch (error) {
      refused.push(`${path}: ${messageOf(error)}`);
    }
  }
  const patch = changed.map(({ path, before, after }) => patchOf(path, before, after)).join('');
  return { changed, patch, refused };
}
