// Follows functions from one version of a project to the next, so that decisions stay with them.
import type { Parse } from '../python/parser';
import { syntaxKey } from '../python/syntax';
import type { Placed, Suggestion } from './review';

type Suggestions = Partial<Record<string, Suggestion>>;

export interface Move {
  from: string;
  to: string;
  /** Whether the code differs by more than layout, comments and docstrings. */
  changed: boolean;
}

/** Where each of the earlier functions is now, if its key is no longer there. */
export function findMoves(
  parse: Parse,
  earlier: readonly Placed[],
  later: readonly Placed[],
): Move[] {
  function onlyIn(side: readonly Placed[], other: readonly Placed[]) {
    const keys = new Set(other.map(({ key }) => key));
    const own = new Map(side.filter(({ key }) => !keys.has(key)).map((one) => [one.key, one]));
    return new Set(
      Array.from(own.values(), (one) => ({ ...one, syntax: syntaxKey(parse, one.code) })),
    );
  }
  const [gone, arrived] = [onlyIn(earlier, later), onlyIn(later, earlier)];
  type Known = Placed & { syntax: string };
  const [pathsBefore, pathsNow] = [earlier, later].map(
    (side) => new Set(side.map(({ path }) => path)),
  );
  const fileOf = ({ path }: Known) =>
    pathsBefore.has(path) && pathsNow.has(path) ? path : 'renamed';
  const unnamed = ({ syntax }: Known) => syntax.replace(/\["(?!def"|async")[^"]*"\]/, '');
  // From the surest likeness to the least sure.
  const likenesses: ((one: Known) => string[])[] = [
    ({ path, name, syntax }) => [path, name, syntax],
    ({ name, syntax }) => [name, syntax],
    ({ path, name }) => [path, name],
    (one) => [fileOf(one), one.name],
    (one) => [fileOf(one), unnamed(one)],
  ];

  const moves: Move[] = [];
  for (const likeness of likenesses) {
    const groups = new Map<string, Known[][]>();
    [gone, arrived].forEach((side, index) => {
      for (const one of side) {
        const key = JSON.stringify(likeness(one));
        groups
          .set(key, groups.get(key) ?? [[], []])
          .get(key)
          ?.[index].push(one);
      }
    });
    // Several alike, such as a property's getter and setter, can be matched only by their order.
    for (const [olds, news] of groups.values()) {
      if (olds.length !== news.length) continue;
      olds.forEach((old, index) => {
        gone.delete(old);
        arrived.delete(news[index]);
        moves.push({
          from: old.key,
          to: news[index].key,
          changed: old.syntax !== news[index].syntax,
        });
      });
    }
  }
  return moves;
}

/** A suggestion that was not decided is dropped if the code changed, to be written again. */
export function afterMoves(suggestions: Suggestions, moves: readonly Move[]): Suggestions {
  const left = new Set(moves.map(({ from }) => from));
  const result = Object.fromEntries(Object.entries(suggestions).filter(([key]) => !left.has(key)));
  for (const { from, to, changed } of moves) {
    const suggestion = suggestions[from];
    if (!changed && suggestion) result[to] = suggestion;
    else if (suggestion?.decision) result[to] = { ...suggestion, changed };
  }
  return result;
}
