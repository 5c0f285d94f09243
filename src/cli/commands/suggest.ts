import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { describeLeftAlone } from '../../conventions/rules';
import { messageOf } from '../../errors';
import type { Style } from '../../python/layout';
import { loadParser } from '../../python/parser';
import type { Draft } from '../../writing/drafting';
import type { FilledFile, FileToFill } from '../../writing/fill';
import { docstringFor, gapOf, type Gap } from '../../writing/gaps';
import { patchOf, withDocstrings } from '../../writing/patch';
import { countLeftAlone, type ProjectFile } from '../../writing/project';
import { describeWithheld } from '../../writing/withheld';
import type { JobOptions } from '../job';
import { modelPathOf } from '../modelFolders';
import { warn } from '../progress';
import { filesInScope, shownPath, type ScopeOptions } from '../project';
import { replaceFile } from '../replaceFile';

interface Options extends ScopeOptions, Omit<JobOptions, 'model'> {
  model?: string;
  write?: boolean;
  update?: boolean;
  json?: boolean;
  style?: Style;
  summaryOnly?: boolean;
}

async function toFill(
  { path, text, definitions, conventions }: ProjectFile,
  options: Options,
): Promise<FileToFill> {
  const gaps = new Map<number, Gap>();
  for (const definition of definitions) {
    if (definition.staleness ? !options.update : !definition.signature || definition.leftFor)
      continue;
    const { layout, strictness, summaryOnly } = await conventions.framing();
    const gap = gapOf(path, definition, {
      layout: { ...layout, style: options.style ?? layout.style },
      strictness: options.all ? undefined : strictness,
      summaryOnly: options.summaryOnly ?? summaryOnly,
    });
    if (gap) gaps.set(definition.index, gap);
  }
  return { path, text, gaps };
}

/** One model writes for the whole command, so the settings of the first file's project name it. */
function jobFor({ conventions: { root } }: ProjectFile, options: Options): JobOptions {
  const { model = 'writer', minConfidence } = root.settings;
  return {
    ...options,
    model: options.model ?? modelPathOf(model, root.settingsFolder) ?? model,
    minConfidence: options.minConfidence ?? minConfidence,
  };
}

/** From the working folder, or for a file outside it, from the folder that was given. */
function patchPath(path: string, given: readonly string[]): string {
  const bases = ['.', ...given.filter((root) => resolve(root) !== resolve(path)), dirname(path)];
  const inside = bases
    .map((base) => relative(base, path))
    .find((inner) => !isAbsolute(inner) && inner.split(sep)[0] !== '..');
  return (inside ?? path).replaceAll(sep, '/');
}

function jsonLines({ path, offered }: FilledFile): string {
  return [...offered.values()]
    .sort((a, b) => a.gap.line - b.gap.line)
    .map(({ gap, wording }) => ({
      path: shownPath(path),
      name: gap.name,
      kind: gap.scope ?? 'function',
      line: gap.line,
      docstring: docstringFor(gap, wording).trim(),
      confidence: wording.confidence,
    }))
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
}

/** Resolves to whether it went well. */
async function deliver(
  file: FilledFile,
  paths: string[],
  { write, json }: Options,
): Promise<boolean> {
  const { path, text, offered } = file;
  try {
    const result = withDocstrings(await loadParser(), text, offered);
    if (write && result !== text) await replaceFile(path, text, result);
    if (json) process.stdout.write(jsonLines(file));
    else if (!write) process.stdout.write(patchOf(patchPath(path, paths), text, result));
    return true;
  } catch (error) {
    warn(`${path}: ${messageOf(error)}`);
    process.exitCode = 1;
    return false;
  }
}

function summarize(
  wanted: Gap[],
  done: Gap[],
  withheld: Draft[],
  files: ProjectFile[],
  options: Options,
): void {
  const count = (gaps: Gap[], isStale: boolean) =>
    gaps.filter(({ stale }) => !!stale === isStale).length;
  const styles = [...new Set(done.flatMap(({ stale, layout }) => (stale ? [] : layout.style)))];
  const inStyle = styles.length > 0 ? `, in ${styles.join(' and ')} style` : '';
  const definitions = files.flatMap((file) => file.definitions);
  const stale = definitions.filter(({ staleness }) => staleness).length;
  const leftAlone = describeLeftAlone(countLeftAlone(definitions));
  const lines = [
    `${options.write ? 'Wrote' : 'Suggested'} ${count(done, false)} of ${count(wanted, false)} missing docstrings${inStyle}.`,
    stale > 0 &&
      (options.update
        ? `Mended ${count(done, true)} of ${stale} stale ones.`
        : `Stale docstrings: ${stale}. --update mends them.`),
    describeWithheld(withheld),
    leftAlone && `${leftAlone} --document RULE includes them.`,
  ];
  for (const line of lines) if (line) warn(line);
}

export async function suggest(paths: string[], options: Options): Promise<void> {
  const files = await filesInScope(paths, options);
  const all = await Promise.all(files.map((file) => toFill(file, options)));
  const unfilled = all.filter(({ gaps }) => gaps.size > 0);
  const done: Gap[] = [];
  const withheld: Draft[] = [];
  // With nothing to write, neither the engine nor a model is loaded.
  if (unfilled.length > 0) {
    const { runJob } = await import('../job');
    await runJob(files, unfilled, jobFor(files[0], options), async (file) => {
      withheld.push(...file.withheld.values());
      if (await deliver(file, paths, options))
        done.push(...Array.from(file.offered.values(), ({ gap }) => gap));
    });
  }
  summarize(
    unfilled.flatMap(({ gaps }) => [...gaps.values()]),
    done,
    withheld,
    files,
    options,
  );
}
