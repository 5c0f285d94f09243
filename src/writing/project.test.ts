import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldersUnder } from '../conventions/roots';
import { treeOf } from '../data/sources/tree';

import { loadParser } from '../python/parser';
import { itemsOf } from '../python/styles';
import { nodesOf, SEEDED } from '../testing/sources';
import { fillGaps } from './fill';
import { gapOf } from './gaps';
import { polished } from './polish';
import { readProject } from './project';

const F = 'def f(): pass\n';

async function read(files, options) {
  const tree = treeOf(
    nodesOf(Object.fromEntries(Object.entries(files).map(([path, text]) => [`p/${path}`, text]))),
  );
  return (await readProject(tree, foldersUnder(tree), options)).files;
}

async function verdicts(files, options) {
  const definitions = (await read(files, options)).flatMap((file) => file.definitions);
  return Object.fromEntries(
    definitions
      .filter(({ signature, scope }) => signature && !scope)
      .map(({ name, leftFor }) => [name, leftFor ?? 'written']),
  );
}

test('each rule leaves its own functions alone, and can be switched', async () => {
  const files = {
    'tests/helpers.py': 'def helper(): pass',
    'a.py': `class A:
    def __len__(self): pass
    def _hidden(self): pass
    @x.setter
    def x(self, v): pass
    @typing.override
    def marked(self): pass
@cli.command()
def purge(): pass
def quiet(
    a,
):  # noqa: E501, D103
    pass
def loud():  # noqa: E501
    def inner(): pass
`,
    'b.py': '__all__ = ["shown"]\ndef shown(): pass\ndef unlisted(): pass',
  };
  expect(await verdicts(files)).toEqual({
    helper: 'tests',
    'A.__len__': 'magic',
    'A._hidden': 'private',
    'A.x': 'setters',
    'A.marked': 'overrides',
    purge: 'frameworks',
    quiet: 'noqa',
    loud: 'written',
    'loud.inner': 'nested',
    shown: 'written',
    unlisted: 'private',
  });
  const own = {
    ...files,
    'pyproject.toml': '[tool.docstring-lab]\ndocument = ["magic", "nested"]',
  };
  expect(await verdicts(own, { skip: ['nested'] })).toMatchObject({
    'A.__len__': 'written',
    'loud.inner': 'nested',
  });
});

test('an override is found through other files, and not in a namesake from elsewhere', async () => {
  const methods = ':\n    def run(self): pass\n    def stop(self): pass\n';
  expect(
    await verdicts({
      'pkg/__init__.py': 'from .base import Base',
      'pkg/base.py': 'class Base:\n    def run(self):\n        """Run."""\n',
      'pkg/middle.py': 'from pkg import Base as B\nclass Middle(B[int]): pass',
      'pkg/leaf.py': `from . import middle\nclass Leaf(middle.Middle)${methods}`,
      'pkg/other.py': `from requests import Base\nclass Other(Base)${methods}`,
    }),
  ).toEqual({
    'Leaf.run': 'overrides',
    'Leaf.stop': 'written',
    'Other.run': 'written',
    'Other.stop': 'written',
  });
});

test.each([
  [
    'pyproject.toml',
    '[tool.ruff]\nline-length = 100\n[tool.ruff.lint.pydocstyle]\nconvention = "numpy"',
    { style: 'numpy', lineLength: 100, replacesPlaceholder: true },
  ],
  [
    'pyproject.toml',
    '\uFEFF[tool.ruff]\r\nline-length = 100\r\n[tool.docstring-lab]\r\nline-length = 72',
    { lineLength: 72 },
  ],
  [
    'ruff.toml',
    '[lint]\nselect = ["D"]\nignore = ["D212"]',
    { lineLength: 88, summaryBelowQuotes: true, blankLastLine: true, replacesPlaceholder: false },
  ],
  [
    'ruff.toml',
    '[lint]\nselect = ["ALL"]\npydocstyle.convention = "google"',
    { summaryBelowQuotes: false, blankLastLine: false },
  ],
  [
    'setup.cfg',
    '[flake8]\nMax_Line_Length = 99\nignore =\n  E1,\n  E2\n[pydocstyle]\nconvention = numpy',
    { style: 'numpy', lineLength: 99 },
  ],
  [
    'pyproject.toml',
    '[tool.pydoclint]\nstyle = "sphinx"\narg-type-hints-in-docstring = false',
    { style: 'sphinx', parameterTypes: false, resultTypes: true },
  ],
])('%s gives the layout: %j', async (name, text, layout) => {
  const [{ conventions }] = await read({ [name]: text, 'src/a.py': F });
  expect((await conventions.framing()).layout).toMatchObject(layout);
});

test.each([
  ['pyproject.toml', '[tool.docstring-lab]\nexclude = ["gen/"]'],
  ['pyproject.toml', '[tool.ruff]\nextend-exclude = ["gen"]'],
  [
    'pyproject.toml',
    '[tool.ruff.lint.per-file-ignores]\n"{gen,docs}/*" = ["D1"]\n"a.py" = ["DOC", "D100"]',
  ],
  ['pyproject.toml', "[tool.pydoclint]\nexclude = '\\.tox|gen'"],
  ['tox.ini', '[pydocstyle]\nmatch-dir = (?!gen)\\w+'],
])('%s excludes a folder: %j', async (name, text) => {
  expect(await verdicts({ [name]: text, 'gen/b.py': 'def g(): pass', 'a.py': F })).toEqual({
    f: 'written',
    g: 'excluded',
  });
});

test("a package with no settings of its own takes its repository's, with their paths", async () => {
  const files = {
    'ruff.toml': 'exclude = ["lib/gen"]',
    'lib/pyproject.toml': '[project]',
    'lib/gen/a.py': F,
  };
  expect(await verdicts(files)).toEqual({ f: 'excluded' });
});

test.each([
  ['[tool.docstring-lab]\nstyel = "numpy"', /tool\.docstring-lab.*"styel"/],
  ['[tool.docstring-lab]\nskip = ["privat"]', /skip: .*"private"/],
  ['[tool.ruff]\nline-length = ', /pyproject\.toml:2: /],
])('wrong settings are named: %j', (text, message) =>
  expect(read({ 'pyproject.toml': text, 'a.py': F })).rejects.toThrow(message),
);

test('whatever an INI file holds, the project is read or the setting is named', async () => {
  const pieces = [
    '[flake8]',
    '[pydocstyle]',
    'match',
    'max-line-length',
    'style',
    '=',
    '(',
    '\\',
    '\n',
    '\n  ',
    '9',
    '"',
    '#',
  ];
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom(...pieces), { maxLength: 20, size: 'max' }),
      async (parts) => {
        const outcome = await read({ 'setup.cfg': parts.join(''), 'a.py': F }).then(
          ({ length }) => `${length} file`,
          ({ message }) => message,
        );
        expect(outcome).toMatch(/^1 file$|pydocstyle's match/);
      },
    ),
    SEEDED,
  );
});

async function gapsOf(code, files = {}) {
  const [{ path, definitions, conventions }] = await read({ ...files, 'a.py': code });
  const framing = await conventions.framing();
  return new Map(definitions.map((one) => [one.index, gapOf(path, one, framing)]));
}

test.each([
  ['def f(a): return a', {}, false],
  ['def f(a): return a', { 'pyproject.toml': '[tool.pydoclint]' }, true],
  ['def f(a: int) -> int: return a', { 'pyproject.toml': '[tool.pydoclint]' }, false],
  ['def f(a): return a', { 'z.py': 'def g() -> int: pass\n'.repeat(20) }, true],
  ['def f(a): raise a', {}, true],
  [`def f(a: ${'Long'.repeat(20)}): pass`, {}, true],
])('%j with %j gets a summary alone: %j', async (code, files, summaryOnly) => {
  expect((await gapsOf(code, files)).get(0).summaryOnly).toBe(summaryOnly);
});

test.each([
  ['returns the rows', 'Return the rows.'],
  ['This function checks f().', 'Check f.'],
  ['Helper function to load rows.', 'Load rows.'],
  ['The number of rows.', 'Return the number of rows.'],
  ['Process the rows.', 'Process the rows.'],
  [
    'Decode the given token from the given header with the given key and algorithm.',
    'Decode the token from the header with the key and algorithm.',
  ],
  [
    'Load the rows of the table from the archive on the disk and return them as a list.',
    'Load the rows of the table from the archive on the disk.',
  ],
  [
    'Create a cache key for the given provider, identity, model, configuration and prefix.',
    'Create a cache key.',
  ],
  ['Return a copy of the function response with only the parts that match the policy.', undefined],
  ['Return True if the token of the request is signed and matches the stored audience.', undefined],
  ['Wrapper around rows.', undefined],
])('the summary %j is offered as %j', async (text, offered) => {
  const draft = polished((await gapsOf('def f(): return 1')).get(0), {
    text,
    confidence: 1,
    descriptions: {},
  });
  expect(draft.withheld ? undefined : draft.text).toBe(offered);
});

test('pydoclint can ask for the type of what is yielded, and not of what is returned', async () => {
  const settings = '[tool.pydoclint]\nstyle = "google"\ncheck-return-types = false';
  const code = 'def f() -> Iterator[int]: yield 1\ndef g() -> int: return 1';
  const gaps = await gapsOf(code, { 'pyproject.toml': settings });
  const types = [0, 1].map(
    (at) => itemsOf(gaps.get(at).signature, {}, gaps.get(at).layout)[0].type,
  );
  expect(types).toEqual(['int', undefined]);
});

test("a property's getter is not said to set", async () => {
  const gap = (await gapsOf('@property\ndef size(self): return 1')).get(0);
  const draft = { text: 'Get or set the size.', confidence: 1, descriptions: {} };
  expect(polished(gap, draft).text).toBe('The size.');
});

test("a method that was withheld is tried again with its class's new summary", async () => {
  const text = 'class A:\n    def f(self): pass\n';
  const write = ({ scope, context }) => ({
    text: 'Hold rows.',
    descriptions: {},
    withheld: scope || context.includes('Hold rows') ? undefined : 'low confidence',
  });
  const [{ offered }] = await fillGaps(
    await loadParser(),
    [{ path: 'p/a.py', text, gaps: await gapsOf(text) }],
    async (gaps) => gaps.map(write),
    ({ withheld }) => !withheld,
  );
  expect([...offered.values()].map(({ gap }) => gap.name)).toEqual(['A', 'p.a', 'A.f']);
});
