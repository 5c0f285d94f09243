// Reads the experiment's schema as a form, so that every field of it can be set.
import { z } from 'zod';
import type { Fields } from '../../data/sources/records';
import { SCHEMAS } from '../../training/experiment/schema';

type JsonSchema = z.core.JSONSchema.JSONSchema;

export type Field = {
  /** What it holds when it is not set, if it may be so. */ unset?: { value: null | undefined };
  usual?: unknown;
} & (
  | { kind: 'group'; fields: Record<string, Field> }
  | { kind: 'list'; fields: Record<string, Field> }
  | { kind: 'choice'; values: unknown[] }
  | { kind: 'text' | 'number' | 'json' }
);

/** These have controls of their own, or are set by the lab. */
const NOT_IN_FORM = ['name', 'sweep', 'sweepPoint', 'selectBy'];

function fieldsOf({ properties = {}, required = [] }: JsonSchema): Record<string, Field> {
  return Object.fromEntries(
    Object.entries(properties).map(([key, schema]) => [
      key,
      fieldOf(schema as JsonSchema, required.includes(key)),
    ]),
  );
}

function fieldOf(schema: JsonSchema, isRequired: boolean): Field {
  const options = schema.anyOf ?? [schema.type ?? []].flat().map((type) => ({ ...schema, type }));
  const filled = options.filter(({ type }) => type !== 'null');
  const isNullable = filled.length < options.length;
  const isOptional = !isRequired && schema.default === undefined;
  const common = {
    usual: schema.default,
    ...((isNullable || isOptional) && { unset: { value: isNullable ? null : undefined } }),
  };
  const only = filled.length === 1 ? filled[0] : {};
  const items = only.items as JsonSchema | undefined;
  if (only.properties) return { ...common, kind: 'group', fields: fieldsOf(only) };
  if (items?.properties) return { ...common, kind: 'list', fields: fieldsOf(items) };
  if (only.enum) return { ...common, kind: 'choice', values: only.enum };
  if (only.type === 'boolean') return { ...common, kind: 'choice', values: [true, false] };
  if (only.type === 'number' || only.type === 'integer') return { ...common, kind: 'number' };
  return { ...common, kind: only.type === 'string' ? 'text' : 'json' };
}

export function formOf(kind: keyof typeof SCHEMAS): Record<string, Field> {
  const fields = Object.entries(fieldsOf(z.toJSONSchema(SCHEMAS[kind], { io: 'input' })));
  return Object.fromEntries(fields.filter(([key]) => !NOT_IN_FORM.includes(key)));
}

/** Each field at its default, or failing that at its first choice, or else empty. */
export const newItem = (fields: Record<string, Field>): Fields =>
  Object.fromEntries(
    Object.entries(fields).map(([key, field]) => [
      key,
      field.usual !== undefined
        ? structuredClone(field.usual)
        : field.kind === 'choice'
          ? field.values[0]
          : '',
    ]),
  );
