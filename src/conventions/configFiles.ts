// Reads the files in which Python tools keep their settings, as one table for each tool.
import { parse as parseIni } from 'ini';
import { parse as parseToml } from 'smol-toml';
import { messageOf } from '../errors';

export type Table = Partial<Record<string, unknown>>;

export const tableOf = (value: unknown): Table =>
  typeof value === 'object' && value !== null ? value : {};

/** INI has no lists, so there they are written with commas. */
export function listOf(value: unknown): string[] {
  if (typeof value === 'string') return value.split(/[,\s]+/).filter(Boolean);
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

/** A value of Python's INI may go on over indented lines, and its keys may have capitals and underscores. */
function iniTools(text: string): Table {
  const joined = text.replace(/^\s*[#;].*$/gm, '').replace(/(\r?\n)+[ \t]+(?=\S)/g, ' ');
  const escaped = joined.replaceAll('\\', '\\\\');
  const hyphenated = ([key, value]: [string, unknown]) =>
    [key.toLowerCase().replaceAll('_', '-'), value] as const;
  return Object.fromEntries(
    Object.entries(parseIni(escaped)).map(([tool, table]) => [
      tool,
      Object.fromEntries(Object.entries(tableOf(table)).map(hyphenated)),
    ]),
  );
}

const ruffAlone = (text: string): Table => ({ ruff: parseToml(text) });

/** Where two have settings for one tool, the later counts. */
const READERS: Record<string, (text: string) => Table> = {
  'tox.ini': iniTools,
  'setup.cfg': iniTools,
  '.flake8': iniTools,
  '.pydocstyle': iniTools,
  '.pydocstyle.ini': iniTools,
  'pyproject.toml': (text) => tableOf(parseToml(text).tool),
  'ruff.toml': ruffAlone,
  '.ruff.toml': ruffAlone,
};
export const CONFIG_FILES = Object.keys(READERS);

/** `read` gives an empty text for a file that is not there. `folder` is only for messages. */
export async function readTools(
  folder: string,
  read: (name: string) => Promise<string>,
): Promise<Table> {
  const tools: Table = {};
  for (const [name, toolsIn] of Object.entries(READERS)) {
    try {
      const text = await read(name);
      if (text) Object.assign(tools, toolsIn(text));
    } catch (cause) {
      const line = (cause as { line?: number }).line;
      const [reason] = messageOf(cause).split('\n');
      throw new Error(`${folder}/${name}${line ? `:${line}` : ''}: ${reason}`, { cause });
    }
  }
  return tools;
}
