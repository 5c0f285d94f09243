// What `suggest` does with real libraries, beside ruff, pydoclint and Sphinx's Napoleon.
import { cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'playwright/test';
import { here, lab, succeed, writeFiles } from '../support/cli';

const python = (...args) => succeed(process.env.PYTHON, args);

for (const [library, style, lineLength] of [
  ['click', 'sphinx', 88],
  ['packaging', 'google', 88],
  ['filelock', 'numpy', 120],
]) {
  test(`${style} docstrings for ${library} add no finding, and a second run changes nothing`, async () => {
    const packages = await python('-c', 'import sysconfig; print(sysconfig.get_path("purelib"))');
    const settings = `[tool.ruff]\nline-length = ${lineLength}\n[tool.ruff.lint]\nextend-select = ["E501"]\n[tool.pydoclint]\nstyle = "${style}"\n[tool.docstring-lab]\ndocument = ["private", "overrides"]`;
    for (const copy of ['before', 'after']) {
      cpSync(join(packages.trim(), library), here(copy, library), { recursive: true });
      // Ruff would pass over the folder, which git ignores.
      await succeed('git', ['init', '-q', writeFiles({ 'pyproject.toml': settings }, copy)]);
    }
    await lab('suggest', 'after', '--write', '--model', 'starter');
    const { functions, findings } = JSON.parse(
      await python(resolve('e2e/reference/linters.py'), 'before', 'after', style),
    );
    expect(functions).toBeGreaterThan(10);
    expect(Object.values(findings).flat()).toEqual([]);
    expect(await lab('suggest', 'after', '--model', 'starter')).toBe('');
  });
}
