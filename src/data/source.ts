// How an experiment names its data.
import { z } from 'zod';
import { LANGUAGES, type Language } from './languages';
import { columnMapSchema } from './sources/columns';

const files = z.array(z.string().min(1)).min(1);

const hubSchema = z.strictObject({
  hub: z.string().regex(/^[\w.-]+\/[\w.-]+$/),
  revision: z.string().default('main'),
  train: files,
  validation: files.optional(),
  test: files.optional(),
  columns: columnMapSchema.optional(),
});

export type HubSource = z.infer<typeof hubSchema>;

const numbered = (name: (index: number) => string, count: number) =>
  Array.from({ length: count }, (_, index) => name(index));
const SEARCH_NET_HASHES = [
  'ee77a7de79eb2ab2',
  '648b3bede2edf6e6',
  '1dfd72b171e6b205',
  '184ab6d0e3c690b1',
];

/** The thesis's three data sets. */
export const HUB_DATA = {
  codexglue: {
    hub: 'google/code_x_glue_ct_code_to_text',
    revision: 'main',
    train: numbered((i) => `python/train-0000${i}-of-00002.parquet`, 2),
    validation: ['python/validation-00000-of-00001.parquet'],
    test: ['python/test-00000-of-00001.parquet'],
  },
  codesearchnet: {
    hub: 'Nan-Do/code-search-net-python',
    revision: '39db91866dd0f251f3b0c7f42c0f85634101df6e',
    train: numbered((i) => `data/train-0000${i}-of-00004-${SEARCH_NET_HASHES[i]}.parquet`, 4),
  },
  'python-state-changes': {
    hub: 'Fraser/python-state-changes',
    revision: 'main',
    train: ['data.jsonl'],
  },
} satisfies Record<string, HubSource>;

export function codeXGlueIn(language: Language): HubSource {
  if (language === 'python') return HUB_DATA.codexglue;
  const shards = (split: string) => [`${language}/${split}-*.parquet`];
  return {
    ...HUB_DATA.codexglue,
    train: shards('train'),
    validation: shards('validation'),
    test: shards('test'),
  };
}

const NAMED = ['starter', ...(Object.keys(HUB_DATA) as (keyof typeof HUB_DATA)[])] as const;

/** Files on disk, which the command line imports before the run. */
const pathsSchema = z.strictObject({
  paths: files,
  history: z.boolean().optional(),
  /** Reads each function with what lies around it, and classes and modules too. */
  context: z.boolean().optional(),
  /** Patterns, as in .gitignore. */
  exclude: z.array(z.string()).optional(),
  /** Of a table's rows that do not say. */
  language: z.enum(LANGUAGES).optional(),
  columns: columnMapSchema.optional(),
});
export type PathsSource = z.infer<typeof pathsSchema>;

/** A data set that has been imported. `from` lets the command line import it again. */
const importedSchema = z.strictObject({
  dataset: z.string(),
  name: z.string(),
  from: pathsSchema.optional(),
});

export const sourceSchema = z.union([z.enum(NAMED), hubSchema, pathsSchema, importedSchema], {
  error: `expected ${NAMED.map((name) => `"${name}"`).join(', ')}, {"paths": [...]} or {"hub": "owner/name", "train": [...]}`,
});

export type Source = z.infer<typeof sourceSchema>;

export function sourceName(source: Source): string {
  if (typeof source === 'string') return source;
  if ('hub' in source) return source.hub;
  return 'paths' in source ? source.paths.join(', ') : source.name;
}
