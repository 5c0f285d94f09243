import { chmod, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { describeProblem } from '../../data/rows';
import type { BackendChoice } from '../../engine/chooseBackend';
import { messageOf } from '../../errors';
import { insertDocstrings } from '../../python/insert';
import { loadParser } from '../../python/parser';
import { composeDocstring, type Style } from '../../python/styles';
import { patchOf, readProject } from '../../writing/project';
import { nodeAt } from '../disk';
import { withLab } from '../lab';
import { warn } from '../progress';

interface Options {
  model: string;
  backend: BackendChoice;
  write?: boolean;
  style?: Style;
  exclude?: string[];
}

function summarise(codes: string[], options: Options): Promise<string[]> {
  return withLab(options, async (lab) => {
    const model = await lab.findModel(options.model);
    const [input, output] = ['functions.json', 'summaries.json'].map((name) =>
      join(lab.scratch, name),
    );
    await writeFile(input, JSON.stringify(codes));
    await lab.give([input]);
    await lab.receive(output, () => lab.call('downloadSummaries', model));
    return JSON.parse(await readFile(output, 'utf8')) as string[];
  });
}

/** A crash leaves the old file or the new one, and never part of either. */
async function replace(path: string, before: string, after: string): Promise<void> {
  const real = await realpath(path);
  const { mode } = await stat(real);
  if (!(mode & 0o200)) throw new Error('it is read-only');
  if ((await readFile(real, 'utf8')) !== before)
    throw new Error('it changed in the meantime, so it is left as it is');
  const draft = join(dirname(real), `.${basename(real)}.${process.pid}.tmp`);
  try {
    await writeFile(draft, after, { mode, flag: 'wx' });
    await chmod(draft, mode);
    await rename(draft, real);
  } finally {
    await rm(draft, { force: true });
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
  for (const problem of project.problems) warn(describeProblem(problem));

  const files = [...new Map(project.files.map((file) => [resolve(file.path), file])).values()];
  const gaps = files.flatMap(({ definitions }) => definitions.filter(({ signature }) => signature));
  const summaries =
    gaps.length > 0
      ? await summarise(
          gaps.map(({ code }) => code),
          options,
        )
      : [];
  const summaryOf = new Map(gaps.map((gap, index) => [gap, summaries[index]]));
  const parse = await loadParser();
  const style = options.style ?? project.style;
  let added = 0;
  for (const { path, text, definitions } of files) {
    const docstrings = new Map<number, string>();
    for (const definition of definitions) {
      const summary = summaryOf.get(definition);
      if (summary && definition.signature)
        docstrings.set(definition.index, composeDocstring(summary, definition.signature, style));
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
}
