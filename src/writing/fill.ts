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

/** Gives gaps their examples, from the files' present `texts`, by path. */
export type WithExamples = (gaps: Gap[], texts: ReadonlyMap<string, string>) => Promise<Gap[]>;

function textOf(parse: Parse, { text, offered }: FilledFile): string {
  try {
    return withDocstrings(parse, text, offered);
  } catch {
    // It is refused again, and reported, when it is to be written.
    return text;
  }
}

/** Those that were withheld, as they now stand in `text`. */
function withheldGaps(parse: Parse, file: FilledFile, text: string): Waiting[] {
  if (file.withheld.size === 0) return [];
  return listDefinitions(parse, text, file.path).functions.flatMap(({ index, code, context }) => {
    const gap = file.withheld.has(index) && file.gaps.get(index);
    return gap ? { file, index, gap: { ...gap, code, context } } : [];
  });
}

const shownOf = ({ code, context, examples }: Gap) => JSON.stringify([code, context, examples]);

/**
 * A method is read with its class's summary, a module with those of its members, and a function perhaps
 * with examples from other files. So what was withheld is tried again once those have changed.
 */
export async function fillGaps(
  parse: Parse,
  files: readonly FileToFill[],
  draft: (gaps: Gap[]) => Promise<Draft[]>,
  isOffered: (draft: Draft) => boolean,
  withExamples: WithExamples = (gaps) => Promise.resolve(gaps),
): Promise<FilledFile[]> {
  const filled = files.map((file): FilledFile => ({
    ...file,
    offered: new Map(),
    withheld: new Map(),
  }));
  /** What the model was last shown of each gap. */
  const tried = new Map<string, string>();
  const keyOf = ({ file, index }: Waiting) => `${index} ${file.path}`;
  const texts = new Map<string, string>();
  let open = filled.flatMap((file) =>
    Array.from(file.gaps, ([index, gap]) => ({ file, index, gap })),
  );
  while (open.length > 0) {
    const shown = await withExamples(
      open.map(({ gap }) => gap),
      texts,
    );
    const waiting = open
      .map((one, at) => ({ ...one, gap: shown[at] }))
      .filter((one) => tried.get(keyOf(one)) !== shownOf(one.gap));
    if (waiting.length === 0) break;
    const drafts = await draft(waiting.map(({ gap }) => gap));
    for (const [at, one] of waiting.entries()) {
      const { file, index, gap } = one;
      tried.set(keyOf(one), shownOf(gap));
      file.withheld.delete(index);
      if (isOffered(drafts[at])) file.offered.set(index, { gap, wording: drafts[at] });
      else file.withheld.set(index, drafts[at]);
    }
    if (filled.every(({ withheld }) => withheld.size === 0)) break;
    for (const file of new Set(waiting.map((one) => one.file)))
      texts.set(file.path, textOf(parse, file));
    open = filled.flatMap((file) => withheldGaps(parse, file, texts.get(file.path) ?? file.text));
  }
  return filled;
}
