import { expect, test } from 'vitest';
import { moduleNameOf } from './context';
import { listDefinitions } from './definitions';
import { insertDocstrings } from './insert';
import { loadParser } from './parser';

const parse = await loadParser();
const SOURCE = `"""Secret of the module."""
import os
LIMIT = 3

@dataclass
class Cart(Base):
    """Things to buy. More."""
    items: list = []

    def __init__(self, owner):
        """Secret of the constructor."""
        self.owner = owner

    @property
    def total(self):
        return sum(self.items)
`;
const [, total, cart, module] = listDefinitions(parse, SOURCE, 'src/shop/cart.py').functions;

test('a method is read with its module, its class and its decorators', () => {
  expect(total.context).toBe(
    '# Module shop.cart\n# In class Cart(Base): Things to buy.\n@property\n',
  );
});

test('a class and a module are read by outlines that do not give their docstrings away', () => {
  expect(cart.context + cart.code).toBe(
    '# Module shop.cart\n@dataclass\nclass Cart(Base):\n    items: list = []\n    def __init__(self, owner):\n        self.owner = owner\n    def total(): ...',
  );
  expect(module.code).toBe('LIMIT = 3\nclass Cart(Base): ...  # Things to buy.');
  expect([cart.docstring, module.docstring]).toEqual([
    'Things to buy. More.',
    'Secret of the module.',
  ]);
});

test.each([
  ['lib-1.0.whl/lib/__init__.py', 'lib'],
  ['src/tool.py', 'tool'],
  ['C:\\code\\pkg\\io.py', 'pkg.io'],
  ['./my script.py', ''],
])('the module of %s is %j', (path, name) => expect(moduleNameOf(path)).toBe(name));

test.each([
  ['module', 'X = 1\n', '"""It."""\n\nX = 1\n'],
  ['module', '\uFEFFclass A: pass\r\n', '\uFEFF"""It."""\r\n\r\n\r\nclass A: pass\r\n'],
  [
    'module',
    '#!/bin/python\n# coding: utf-8\nX = 1\n',
    '#!/bin/python\n# coding: utf-8\n"""It."""\n\nX = 1\n',
  ],
  ['module', '# Licence\n\n# About X\nX = 1\n', '# Licence\n\n"""It."""\n\n# About X\nX = 1\n'],
  ['class', 'class A:\n\tx = 1\n', 'class A:\n\t"""It."""\n\n\tx = 1\n'],
  ['class', 'class A(B):\n\n  x = 1\n', 'class A(B):\n  """It."""\n\n  x = 1\n'],
  ['class', 'class A: pass\n', 'class A:\n    """It."""\n\n    pass\n'],
])('a %s docstring goes into %j', (scope, before, after) => {
  const { index } = listDefinitions(parse, before).functions.find((one) => one.scope === scope);
  expect(insertDocstrings(parse, before, new Map([[index, 'It.']]))).toBe(after);
});

test('a module that defines nothing is not listed', () => {
  expect(listDefinitions(parse, 'from .a import b\n').functions).toEqual([]);
});
