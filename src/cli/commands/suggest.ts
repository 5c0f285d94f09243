import { open, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { describeProblem } from '../../data/rows';
import type { BackendChoice } from '../../engine/chooseBackend';
import { messageOf } from '../../errors';
import type { Bits } from '../../model/declarations';
import type { Subject } from '../../python/functions';
import { insertDocstrings } from '../../python/insert';
import { loadParser } from '../../python/parser';
import { composeDocstring, type Style } from '../../python/styles';
import type { Draft } from '../../writing/drafting';
import { patchOf, readProject } from '../../writing/project';
import { describeWithheld } from '../../writing/withheld';
import { nodeAt, tellOf } from '../disk';
import { withLab } from '../lab';
import { warn } from '../progress';

interface Options {
  model: string;
  backend: BackendChoice;
  bits?: Bits;
  write?: boolean;
  style?: Style;
  exclude?: string[];
  minConfidence?: number;
  all?: boolean;
}

function writeDrafts(subjects: Subject[], options: Options): Promise<Draft[]> {
  const { bits, minConfidence, all } = options;
  const decoding = minConfidence === undefined ? {} : { minConfidence };
  return withLab(options, async (lab) => {
    const model = await lab.findModel(options.model);
    const [input, output] = ['subjects.json', 'drafts.json'].map((name) => join(lab.scratch, name));
    await writeFile(input, JSON.stringify(subjects));
    await lab.give([input]);
    await lab.receive(output, () => lab.call('downloadDrafts', { model, bits, decoding, all }));
    return JSON.parse(await readFile(output, 'utf8')) as Draft[];
  });
}

/**
 * The file is written in place, so that it keeps its owner, permissions and links. A copy of the old
 * text lies beside it meanwhile, in case of a crash or a full disk.
 */
async function replace(path: string, before: string, after: string): Promise<void> {
  if (!((await stat(path)).mode & 0o200)) throw new Error('it is read-only');
  if ((await readFile(path, 'utf8')) !== before)
    throw new Error('it changed in the meantime, so it is left as it is');
  const backup = `${path}.${process.pid}.orig`;
  const file = await open(path, 'r+');
  const put = async (text: string) => {
    const bytes = Buffer.from(text);
    if ((await file.write(bytes, 0, bytes.length, 0)).bytesWritten < bytes.length)
      throw new Error('the disk is full');
    await file.truncate(bytes.length);
  };
  try {
    await writeFile(backup, before, { mode: 0o600, flag: 'wx' });
    await put(after).catch(async (error: unknown) => {
      await put(before);
      await rm(backup);
      throw error;
    });
    await rm(backup);
  } finally {
    await file.close();
  }
}

/** From the working folder, or for a file outside it, from the folder that was given. */
function patchPath(path: string, given: readonly string[]): string {
  const bases = ['.', ...given.filter((root) => resolve(root) !== resolve(path)), dirname(path)];
  const inside = bases
    .map((base) => relative(base, path))
    .find((inner) => !isAbsolute(inner) && inner.split(sep)[0] !== '..');
  return (inside ?? path).replaceAll(sep, '/');
}

export async function suggest(paths: string[], options: Options): Promise<void> {
  const project = await readProject(await Promise.all(paths.map((path) => nodeAt(path))), options);
  const faults = project.problems.filter(({ kind }) => kind === 'broken').map(describeProblem);
  if (project.files.length === 0)
    throw new Error(faults.at(0) ?? `${paths.join(', ')}: there are no Python files in it.`);
  project.problems.forEach(tellOf);

  const { files } = project;
  const gaps = files.flatMap(({ definitions }) => definitions.filter(({ signature }) => signature));
  const drafts = gaps.length > 0 ? await writeDrafts(gaps, options) : [];
  const isOffered = ({ text, withheld }: Draft) => (options.all ? text !== '' : !withheld);
  const draftOf = new Map(gaps.map((gap, index) => [gap, drafts[index]]));
  const parse = await loadParser();
  const style = options.style ?? project.style;
  let added = 0;
  for (const { path, text, definitions } of files) {
    const docstrings = new Map<number, string>();
    for (const definition of definitions) {
      const draft = draftOf.get(definition);
      if (draft && isOffered(draft) && definition.signature)
        docstrings.set(definition.index, composeDocstring(draft, definition.signature, style));
    }
    if (docstrings.size === 0) continue;
    try {
      const result = insertDocstrings(parse, text, docstrings);
      if (options.write) await replace(path, text, result);
      else process.stdout.write(patchOf(patchPath(path, paths), text, result));
      added += docstrings.size;
    } catch (error) {
      warn(`${path}: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }

  warn(
    `${options.write ? 'Wrote' : 'Suggested'} ${added} of ${gaps.length} missing docstrings, in ${style} style.`,
  );
  const withheld = describeWithheld(drafts.filter((draft) => !isOffered(draft)));
  if (withheld) warn(withheld);
}
