import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { read, SEEDED } from '../testing/sources';
import { readCommentedCode } from './languages';

const table = (...rows) => ({ 'rows.jsonl': rows.map((row) => JSON.stringify(row)).join('\n') });

test.each([
  [
    'java',
    '/**\n * Adds two numbers.\n */',
    '@Named("x")\npublic int add(int a, int b) { return a + b; }',
  ],
  ['go', '// Adds two numbers.', 'func (c *Calc) add(a, b int) int { return a + b }'],
  ['javascript', '/** Adds two numbers. */', 'function add(a, b) { return a + b; }'],
  ['php', '/** Adds two numbers. */', '#[Pure]\npublic function add($a, $b) { return $a + $b; }'],
  ['ruby', '# Adds two numbers.', 'def self.add a, b\n  "not a docstring"\nend'],
  ['ruby', '=begin\nAdds two numbers.\n=end', 'def add(a, b) = a + b'],
])(
  "a %s row's comment is its docstring, and is kept from the model",
  async (language, comment, code) => {
    const [row] = await read(table({ language, code: `${comment}\n${code}` }));
    expect(row).toMatchObject({ language, name: 'add', code, docstring: 'Adds two numbers.' });
  },
);

test("a row's language is its column's, or its path's, or the one given", async () => {
  const code = 'f(x)';
  const rows = await read(
    table(
      { code, lang: 'Go', path: 'a.rb' },
      { code, lang: 'en', path: 'a.rb' },
      { code, lang: '', path: '' },
      { code, lang: 'python', path: '' },
    ),
    { language: 'php' },
  );
  expect(rows.map(({ language }) => language)).toEqual(['go', 'ruby', 'php', undefined]);
});

test('no comment above a function stays in its code', () => {
  const words = fc.stringMatching(/^[a-z]([a-z ,(){}"]{0,30}[a-z.])?$/);
  const comment = fc.tuple(fc.constantFrom(['/** ', ' */'], ['// ', ''], ['# ', '']), words);
  fc.assert(
    fc.property(fc.array(comment, { minLength: 1 }), (comments) => {
      const above = comments.map(([[open, close], text]) => `${open}${text}${close}\n`).join('');
      expect(readCommentedCode(`${above}int f() { /* kept */ }`)).toEqual({
        name: 'f',
        code: 'int f() { /* kept */ }',
        docstring: comments.map(([, text]) => text).join('\n'),
      });
    }),
    SEEDED,
  );
});
