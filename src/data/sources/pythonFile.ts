// Reads a Python file as rows, one for each function.
import { listDefinitions } from '../../python/definitions';
import {
  faultOf,
  findFunctions,
  type Findings,
  type FoundFunction,
  type Subject,
} from '../../python/functions';
import { loadParser } from '../../python/parser';
import { broken, type Item, type Problem } from '../rows';
import { decodeText, type ByteSource } from './bytes';
import { LIMITS, tooLarge } from './limits';

export async function readPythonText(
  source: ByteSource,
  { keepBom = false } = {},
): Promise<string> {
  if (source.size > LIMITS.pythonFileBytes) throw tooLarge('the file', LIMITS.pythonFileBytes);
  const text = decodeText(await source.read(0, source.size), keepBom);
  if (text.includes('\0'))
    throw new Error('the file has NUL bytes: it is binary, or UTF-16 and must be saved as UTF-8');
  return text;
}

/** What could not be read in a file: each function that is left out, and the first other line. */
export function problemsIn(
  path: string,
  { functions, errorLine }: Findings<FoundFunction & Subject>,
): Problem[] {
  const faults = functions.flatMap((found) => faultOf(found) ?? []);
  const whole = faults.length === functions.filter(({ scope }) => !scope).length;
  if (errorLine !== undefined && !faults.some(({ line }) => line === errorLine))
    faults.push({ reason: 'the syntax cannot be read', line: errorLine });
  return faults.map(({ reason, line }) => ({ ...broken(path, reason, line), whole }));
}

export async function* readPython(
  source: ByteSource,
  path: string,
  project: string,
  withContext = false,
): AsyncGenerator<Item> {
  const parse = await loadParser();
  const text = await readPythonText(source);
  const found: Findings<FoundFunction & Subject> = withContext
    ? listDefinitions(parse, text, path)
    : findFunctions(parse, text);
  for (const one of found.functions) {
    const { name, line, code, docstring, context, scope } = one;
    if (!faultOf(one))
      yield { kind: 'function', project, path, name, line, code, docstring, context, scope };
  }
  yield* problemsIn(path, found);
}
