import { expect, test } from 'vitest';
import { loadParser } from '../python/parser';
import { afterMoves, findMoves } from './rematch';

const parse = await loadParser();
const placed = (path, name, body) => ({
  key: `${path}:${name}:${body}`,
  path,
  name,
  code: `def ${name}(a):\n    ${body}`,
});
const DECIDED = { text: 'Mine.', confidence: 1, decision: 'edited' };
const OLD = placed('a.py', 'f', "return (a, 'x')");
const OTHER = placed('c.py', 'g', 'pass');
const follow = (earlier, later, suggestions = { [OLD.key]: DECIDED }) =>
  afterMoves(suggestions, findMoves(parse, [...earlier, OTHER], [OTHER, ...later]));

test.each([
  ['a comment', placed('a.py', 'f', "return (a, 'x')  # why"), false],
  ['a formatter', placed('a.py', 'f', 'return a, "x"'), false],
  ['a renamed file', placed('b.py', 'f', "return (a, 'x')"), false],
  ['a move to another file', placed('c.py', 'f', "return (a, 'x')"), false],
  ['an edit', placed('a.py', 'f', 'return a'), true],
  ['an edit in a renamed file', placed('b.py', 'f', 'return a'), true],
  ['a new name', placed('a.py', 'h', "return (a, 'x')"), true],
])('a decision outlasts %s', (_, now, changed) => {
  expect(follow([OLD], [now])).toEqual({ [now.key]: changed ? { ...DECIDED, changed } : DECIDED });
});

test('a docstring given to an inner function does not change the outer one', () => {
  const [before, after] = ['', '"""Doc."""\n        '].map((text) =>
    placed('a.py', 'f', `def g():\n        ${text}pass`),
  );
  expect(follow([before], [after], { [before.key]: DECIDED })).toEqual({ [after.key]: DECIDED });
});

test('a decision is not handed to a namesake', () => {
  const [setter, edited] = [placed('a.py', 'f', 'b = a'), placed('a.py', 'f', 'c = a')];
  expect(follow([OLD, setter], [OLD, edited])).toEqual({ [OLD.key]: DECIDED });
  expect(follow([OLD], [placed('c.py', 'f', 'return 2')])).toEqual({ [OLD.key]: DECIDED });
});

test('an undecided suggestion for changed code is dropped', () => {
  expect(follow([OLD], [placed('a.py', 'f', 'return a')], { [OLD.key]: { text: 'Old.' } })).toEqual(
    {},
  );
});
