"""Checks with CPython that files differ only by new docstrings: same_trees.py BEFORE AFTER.

Prints how many files it compared, and how many docstrings they gained.
"""

import ast
import json
import sys
from pathlib import Path

before, after = map(Path, sys.argv[1:])
files = added = 0
for path in sorted(before.rglob("*.py")):
    old, new = (ast.parse((root / path.relative_to(before)).read_bytes()) for root in (before, after))
    functions = [[node for node in ast.walk(tree) if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))] for tree in (old, new)]
    for was, now in zip(*functions, strict=True):
        if ast.get_docstring(was) is None and ast.get_docstring(now) is not None:
            del now.body[0]
            added += 1
    assert ast.dump(old) == ast.dump(new), path
    files += 1
print(json.dumps(dict(files=files, added=added)))
