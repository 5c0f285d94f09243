// Turns the docstrings that were chosen into a file's new text, and that into a patch.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { insertDocstrings, type Change } from '../python/insert';
import type { Parse } from '../python/parser';
import type { Wording } from '../python/styles';
import { docstringFor, type Gap } from './gaps';

/** `chosen` is by `Definition.index`. Throws if more than docstrings would change. */
export function withDocstrings(
  parse: Parse,
  text: string,
  chosen: ReadonlyMap<number, { gap: Gap; wording: Wording }>,
): string {
  const changes = new Map<number, Change>();
  for (const [index, { gap, wording }] of chosen) {
    const { stale } = gap;
    changes.set(
      index,
      stale
        ? (docstring) => docstringFor({ ...gap, stale: { ...stale, docstring } }, wording)
        : docstringFor(gap, wording),
    );
  }
  const first = [...chosen.values()].at(0);
  return first ? insertDocstrings(parse, text, changes, first.gap.layout) : text;
}

/** A unified diff, in the form that `git apply` takes. */
export function patchOf(path: string, before: string, after: string): string {
  return before === after
    ? ''
    : createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, {
        context: 3,
        headerOptions: FILE_HEADERS_ONLY,
      });
}
