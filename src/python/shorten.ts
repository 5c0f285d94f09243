// Shortens code to a budget of tokens, and keeps what says most of it: the signature, then what it
// returns, yields and raises with the conditions around those, then its beginning.
import type { Node } from 'web-tree-sitter';
import type { Parse } from './parser';

/** A simple statement, or the header of a compound one or of a clause. */
interface Unit {
  text: string;
  /** The headers that it lies under, and for `else` or `except`, the one that it goes on from. */
  needs: Unit[];
  isOutcome: boolean;
}

type Count = (text: string) => number;

/** The most of the budget that the signature takes, and that any other one statement does. */
const SIGNATURE_SHARE = 0.45;
const STATEMENT_SHARE = 0.15;
/** What a `...` line takes. */
const GAP_TOKENS = 2;

const LATER_CLAUSE = /^(elif|else|except|except_group|finally)_clause$/;

function unitsOf(code: string, statements: readonly Node[], needs: Unit[], units: Unit[]): Unit[] {
  for (const statement of statements) {
    const node = statement.childForFieldName('definition') ?? statement;
    const block = node.children.find(({ type }) => type === 'block');
    const end = block
      ? (node.children.find(({ type }) => type === ':') ?? block).endIndex
      : node.endIndex;
    const margin = /^[ \t]*/.exec(code.slice(code.lastIndexOf('\n', node.startIndex) + 1))?.[0];
    const own = code.slice(node.startIndex, end);
    const unit = {
      text: `${margin}${own.replace(/\s*\n\s*/g, ' ').replace(/(?<=[[({]) |,? (?=[\])}])/g, '')}`,
      needs,
      isOutcome: /^(return|raise|yield)\b/.test(own),
    };
    units.push(unit);
    if (!block) continue;
    const clauses = node.namedChildren.filter(({ type }) => LATER_CLAUSE.test(type));
    unitsOf(code, [...block.namedChildren, ...clauses], [...needs, unit], units);
  }
  return units;
}

function clip(text: string, most: number, count: Count): string {
  let length = Math.min(text.length, 8 * most);
  while (count(text.slice(0, length)) > most) length = Math.floor(0.9 * length);
  return length < text.length
    ? `${text
        .slice(0, length)
        .replace(/(?<=\W)\w+$/, '')
        .trimEnd()} ...`
    : text;
}

/** Code that fits is given back as it is. Otherwise `...` stands for each stretch that is left out. */
export function shorten(parse: Parse, code: string, most: number, count: Count): string {
  if (code.length < 16 * most && count(code) <= most) return code;
  const units = parse(code, (root) => unitsOf(code, root.namedChildren, [], []));
  const outcomes = units.filter(({ isOutcome }) => isOutcome);
  const kept = new Map<Unit, string>();
  let room = most;

  function keep(wanted: Unit, gap: number): boolean {
    const added = [...wanted.needs, wanted]
      .filter((unit) => !kept.has(unit))
      .map((unit) => {
        const share = unit === units[0] ? SIGNATURE_SHARE : STATEMENT_SHARE;
        return [unit, clip(unit.text, Math.floor(share * most), count)] as const;
      });
    const cost = added.reduce((sum, [, text]) => sum + count(`\n${text}`) + gap, 0);
    if (cost > room) return false;
    room -= cost;
    for (const [unit, text] of added) kept.set(unit, text);
    return true;
  }
  // The last outcome is usually the main one.
  for (const unit of [...units.slice(0, 1), ...outcomes.slice(-1), ...outcomes])
    if (room > 2 * GAP_TOKENS) keep(unit, GAP_TOKENS);
  for (const unit of units) if (!keep(unit, 0)) break;

  return units
    .flatMap((unit, index) => {
      const startsGap = index > 0 && kept.has(units[index - 1]);
      return kept.get(unit) ?? (startsGap ? unit.text.replace(/\S.*/s, '...') : []);
    })
    .join('\n');
}
