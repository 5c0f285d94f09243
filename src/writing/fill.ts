// Fills a project's gaps until a second run would find nothing more to write.
import { listDefinitions } from '../python/definitions';
import type { Parse } from '../python/parser';
import type { Draft } from './drafting';
import type { Gap } from './gaps';
import { withDocstrings } from './patch';

export interface Filling {
  gap: Gap;
  wording: Draft;
}

export interface FileToFill {
  path: string;
  text: string;
  /** By `Definition.index`. */
  gaps: Map<number, Gap>;
}

export interface FilledFile extends FileToFill {
  offered: Map<number, Filling>;
  withheld: Map<number, Draft>;
}

interface Waiting {
  file: FilledFile;
  index: number;
  gap: Gap;
}

/** Those that were withheld, and that the model would now be shown differently. */
function changedGaps(parse: Parse, file: FilledFile, tried: readonly Waiting[]): Waiting[] {
  if (file.withheld.size === 0 || file.offered.size === 0) return [];
  let text: string;
  try {
    text = withDocstrings(parse, file.text, file.offered);
  } catch {
    // It is refused again, and reported, when it is to be written.
    return [];
  }
  return listDefinitions(parse, text, file.path).functions.flatMap(({ index, code, context }) => {
    const last = file.withheld.has(index) && tried.findLast((one) => one.index === index)?.gap;
    if (!last || (last.code === code && last.context === context)) return [];
    return { file, index, gap: { ...last, code, context } };
  });
}

/**
 * A method is read with its class's summary, and a module with those of its members. So what was
 * withheld is tried again once those are written.
 */
export async function fillGaps(
  parse: Parse,
  files: readonly FileToFill[],
  draft: (gaps: Gap[]) => Promise<Draft[]>,
  isOffered: (draft: Draft) => boolean,
): Promise<FilledFile[]> {
  const filled = files.map((file): FilledFile => ({
    ...file,
    offered: new Map(),
    withheld: new Map(),
  }));
  const tried = new Map(filled.map((file) => [file, [] as Waiting[]]));
  let waiting = filled.flatMap((file) =>
    Array.from(file.gaps, ([index, gap]) => ({ file, index, gap })),
  );
  while (waiting.length > 0) {
    const drafts = await draft(waiting.map(({ gap }) => gap));
    for (const [at, one] of waiting.entries()) {
      const { file, index, gap } = one;
      tried.get(file)?.push(one);
      file.withheld.delete(index);
      if (isOffered(drafts[at])) file.offered.set(index, { gap, wording: drafts[at] });
      else file.withheld.set(index, drafts[at]);
    }
    const touched = new Set(waiting.map(({ file }) => file));
    waiting = [...touched].flatMap((file) => changedGaps(parse, file, tried.get(file) ?? []));
  }
  return filled;
}
