import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../testing/sources';
import { findFunctions, readSnippet } from './functions';
import { loadParser } from './parser';
import { renameVariables } from './rename';

const parse = await loadParser();

test('a method has its dotted name, the line of its def, and its code without the docstring', () => {
  const source =
    'class A:\n    @cached\n    async def f(self):\n        """One.\n\n        Two.\n        """\n        # why\n        return 1\n';
  expect(findFunctions(parse, source).functions).toEqual([
    {
      name: 'A.f',
      line: 3,
      code: 'async def f(self):\n    # why\n    return 1',
      docstring: 'One.\n\nTwo.',
    },
  ]);
});

test.each([
  ['r"a\\n"', 'a\\n'],
  ['"a\\x41\\u00e9"', 'aAé'],
  ['("a" \'b\')', 'ab'],
  ['f"a"', null],
  ['b"a"', null],
  ['"a".strip()', null],
  ['"a",', null],
])('%s as a first statement gives the docstring %j', (literal, docstring) => {
  expect(readSnippet(parse, `def f():\n    ${literal}\n    return 1`).docstring).toBe(docstring);
});

test('a docstring never stays in the code, whatever its text and the line endings', () => {
  const text = fc.string({ unit: fc.constantFrom(..."a #'é:\n(") });
  fc.assert(
    fc.property(text, fc.constantFrom('\n', '\r\n', '\r'), (body, newline) => {
      const found = readSnippet(
        parse,
        `def f():\n    """SECRET${body}"""\n    return 1\n`.replaceAll('\n', newline),
      );
      expect([found.code, found.docstring.slice(0, 6)]).toEqual([
        'def f():\n    return 1',
        'SECRET',
      ]);
    }),
    SEEDED,
  );
});

test('renaming touches variables, and neither attributes nor keywords', () => {
  expect(
    renameVariables(parse, 'def f(self, size):\n    n = g(size=size)\n    return self.size + n'),
  ).toBe('def f(self, v0):\n    v1 = g(size=v0)\n    return self.size + v1');
});
