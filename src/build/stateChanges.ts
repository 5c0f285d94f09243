// Makes rows like python-state-changes' by running statements in pyodide's CPython: each of the
// standard library's simple assignments is tried on made-up values until it runs and changes one.
import { loadPyodide } from 'pyodide';

const PROGRAM = /* python */ `
import ast, copy, json, random, re, sys, warnings, zipfile

warnings.simplefilter("ignore")
BUILTINS = {f.__name__: f for f in (abs, bool, divmod, float, int, len, list, max, min, round, sorted, str, sum, tuple)}
WORDS = "alpha beta path/to a,b key=value Title lib.py 42 x-y".split() + [" two words "]
MAKERS = [
    lambda r: r.randint(0, 12),
    lambda r: r.choice(WORDS),
    lambda r: [r.randint(0, 9) for _ in range(r.randint(1, 4))],
    lambda r: r.sample(WORDS, 2),
    lambda r: {r.choice(WORDS): r.randint(0, 9)},
]
SIMPLE = re.compile(r"[ ]+(\\w[\\w, \\[\\]]* [-+*/%|&]?= .{1,50}|\\w+\\.(append|extend|insert|pop|sort|reverse|update)\\(.{0,30})")

def statements(library):
    for path in sorted(library.namelist()):
        if path.endswith(".py") and "pyodide" not in path:
            for line in library.read(path).decode("utf-8", "replace").splitlines():
                if SIMPLE.fullmatch(line) and not re.search(r"self|__|\\*\\*|<<|#|\\{", line):
                    yield path, line.strip()

def describe(variables):
    return "; ".join(f"{name} = {value!r}" for name, value in sorted(variables.items()))

def attempt(code, chance):
    tree = ast.parse(code)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    if isinstance(tree.body[0], ast.AugAssign) and isinstance(tree.body[0].target, ast.Name):
        names.add(tree.body[0].target.id)
    program = compile(tree, "", "exec")
    for _ in range(12):
        before = {name: chance.choice(MAKERS)(chance) for name in sorted(names - set(BUILTINS))}
        after = copy.deepcopy(before)
        try:
            exec(program, {"__builtins__": BUILTINS}, after)
        except Exception:
            continue
        start, end = describe(before), describe(after)
        if before and start != end and len(end) < 120 and " at 0x" not in end:
            return dict(start=start, code=code, end=end)

rows, seen, chance = [], set(), random.Random(1)
for path, code in statements(zipfile.ZipFile(next(entry for entry in sys.path if entry.endswith(".zip")))):
    if code not in seen:
        seen.add(code)
        try:
            row = attempt(code, chance)
        except SyntaxError:
            continue
        if row:
            rows.append(json.dumps(dict(row, path=path)))
"\\n".join(rows)
`;

/** JSON Lines of `{start, code, end, path}`. */
export async function recordStateChanges(pyodideFolder: string): Promise<string> {
  const python = await loadPyodide({ indexURL: pyodideFolder, env: { PYTHONHASHSEED: '0' } });
  return python.runPython(PROGRAM) as string;
}
