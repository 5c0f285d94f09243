// Changes one field of an experiment, by its path. A stage or an arm is known by its name.
import { isFields } from '../../data/sources/jsonShapes';

/** In a path, stands for every item of a list. */
const EVERY = '*';

const startsWithKey = (path: string, key: string) => path === key || path.startsWith(`${key}.`);

/** Names may hold full stops, so the longest one that fits is taken. */
function withItemSetting(items: unknown[], path: string, value: unknown, seen: string): unknown[] {
  const names = items.map((item) => (isFields(item) ? String(item.name) : ''));
  const key = [...names, EVERY]
    .filter((name) => startsWithKey(path, name))
    .sort((a, b) => b.length - a.length)
    .at(0);
  if (key === undefined || items.length === 0)
    throw new Error(
      `${seen} has no "${path.split('.')[0]}". It has: ${names.join(', ') || 'nothing'}.`,
    );
  return items.map((item, index) =>
    key === EVERY || names[index] === key
      ? withSetting(item, path.slice(key.length + 1), value, `${seen}.${names[index]}`)
      : item,
  );
}

/** Returns a copy, which is not checked against the schema. `seen` is the path that led to `target`. */
export function withSetting(target: unknown, path: string, value: unknown, seen = ''): unknown {
  if (path === '') return value;
  if (Array.isArray(target)) return withItemSetting(target, path, value, seen);
  const fields = target ?? {};
  if (!isFields(fields)) throw new Error(`${seen} has no fields, so ${path} cannot be set in it.`);
  const [key] = path.split('.');
  const inner = Object.hasOwn(fields, key) ? fields[key] : undefined;
  const here = seen ? `${seen}.${key}` : key;
  return { ...fields, [key]: withSetting(inner, path.slice(key.length + 1), value, here) };
}

/** JSON, or failing that the text itself, so that a word needs no quotes. */
export function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export const describeValue = (value: unknown): string =>
  typeof value === 'string' ? value : JSON.stringify(value);
