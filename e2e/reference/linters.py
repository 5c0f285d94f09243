"""Lists what real tools find in a project after `suggest --write` that they did not find before.

Usage: linters.py BEFORE AFTER STYLE [PYDOCLINT OPTION...]
"""

import ast
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from sphinx.ext.napoleon import Config, GoogleDocstring, NumpyDocstring

before, after, style, *options = sys.argv[1:]
convention = "pep257" if style == "sphinx" else style


def run(folder, tool, *args):
    command = [Path(sys.executable).with_name(tool), *args]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if result.returncode > 1:
        sys.exit(result.stderr)
    return result


def ruff(folder, *args):
    result = run(folder, "ruff", "check", "--no-cache", "--no-fix", "--output-format=json", *args)
    root = Path(folder).resolve()
    return [
        f"{Path(found['filename']).relative_to(root)} {found['code']}"
        for found in json.loads(result.stdout)
    ]


def unformatted(folder):
    """The lines that the formatter would change, so that a file that had some shows a new one."""
    diff = run(folder, "ruff", "format", "--no-cache", "--diff").stdout
    return [line for line in diff.splitlines() if re.match(r"--- |[-+](?![-+]{2} )", line)]


def pydoclint(folder):
    result = run(folder, "pydoclint", "--quiet", "-sfn", "True", f"--style={style}", *options, ".")
    return re.findall(r"DOC\d+: .*", result.stdout + result.stderr)


def functions(path):
    tree = ast.parse(path.read_bytes())
    return [n for n in ast.walk(tree) if isinstance(n, (ast.FunctionDef, ast.AsyncFunctionDef))]


def misread(node):
    """Whether Napoleon reads other parameters than the function has, or leaves a section unread."""
    text = ast.get_docstring(node)
    reader = {"google": GoogleDocstring, "numpy": NumpyDocstring}.get(style)
    fields = str(reader(text, Config())) if reader else text
    read = re.findall(r"^:param [\\*]*(\w+): +\S", fields.replace(":\n    ", ": "), re.M)
    args = node.args
    own = [*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg]
    names = [a.arg for a in own if a and a.arg not in ("self", "cls") and a.arg.strip("_")]
    read = [name for name in read if name not in ("self", "cls")]
    has_sections = re.search(r"^:\w", fields, re.M)
    return (has_sections and read != names) or re.search(r"^(Args:|Returns:?|-+)$", fields, re.M)


checks = {
    "ruff": ruff,
    "ruff's D rules": lambda folder: ruff(
        folder, "--select=D", "--ignore=D1", f"--config=lint.pydocstyle.convention='{convention}'"
    ),
    "ruff format": unformatted,
    "pydoclint": pydoclint,
}
report = {
    name: list((Counter(find(after)) - Counter(find(before))).elements())
    for name, find in checks.items()
}
written = [
    (path, new)
    for path in sorted(Path(after).rglob("*.py"))
    if path.read_bytes() != (old_path := before / path.relative_to(after)).read_bytes()
    for old, new in zip(functions(old_path), functions(path))
    if ast.get_docstring(old) is None and ast.get_docstring(new)
]
report["napoleon"] = [f"{path.name}: {node.name}" for path, node in written if misread(node)]
print(json.dumps({"functions": len(written), "findings": report}))
