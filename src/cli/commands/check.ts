import { describeMismatch } from '../../python/stale';
import type { JudgedDefinition } from '../../writing/project';
import { printable, warn } from '../progress';
import { filesInScope, shownPath, type ScopeOptions } from '../project';

function findingsOf({ name, scope, signature, leftFor, staleness }: JudgedDefinition) {
  if (signature && !leftFor)
    return [
      { code: 'missing-docstring', message: `${scope ? `${scope} ` : ''}${name} has no docstring` },
    ];
  return (staleness?.mismatches ?? []).map((mismatch) => ({
    code: mismatch.code,
    message: `${name} ${describeMismatch(mismatch)}`,
  }));
}

export async function check(
  paths: string[],
  options: ScopeOptions & { json?: boolean },
): Promise<void> {
  const findings = (await filesInScope(paths, { ...options, brief: true })).flatMap(
    ({ path, definitions }) =>
      definitions
        .toSorted(
          (a, b) => a.line - b.line || Number(b.scope === 'module') - Number(a.scope === 'module'),
        )
        .flatMap((one) =>
          findingsOf(one).map((found) => ({
            path: shownPath(path),
            name: one.name,
            line: one.line,
            ...found,
          })),
        ),
  );
  const lines = findings.map((found) =>
    options.json
      ? JSON.stringify(found)
      : printable(`${found.path}:${found.line}: ${found.message}`),
  );
  if (findings.length === 0) return;
  process.exitCode = 1;
  process.stdout.write(`${lines.join('\n')}\n`);
  const missing = findings.filter(({ code }) => code === 'missing-docstring').length;
  warn(
    `Found ${missing} missing and ${findings.length - missing} stale. "suggest --update" writes them.`,
  );
}
