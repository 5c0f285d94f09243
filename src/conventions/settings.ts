// A project's settings: the lab's own table, and otherwise what its linters are told.
import { z } from 'zod';
import { STYLES, type Layout } from '../python/layout';
import { tableOf, type Table } from './configFiles';
import { globTest, lintTable, ruffExclusion, ruffLayout } from './ruff';
import { RULE_NAMES, type Switches } from './rules';

export const TOOLS = ['docstring-lab', 'ruff', 'pydocstyle', 'pydoclint', 'flake8', 'black'];
const BLACK_LINE_LENGTH = 88;

const ownSchema = z
  .strictObject({
    style: z.enum(STYLES),
    'line-length': z.int().min(40),
    'repeat-types': z.boolean(),
    exclude: z.array(z.string()),
    document: z.array(z.enum(RULE_NAMES)),
    skip: z.array(z.enum(RULE_NAMES)),
    model: z.string().min(1),
    'min-confidence': z.number().min(0).max(1),
    'summary-only': z.boolean(),
  })
  .partial();

/** What pydoclint would refuse of a docstring with sections. */
export interface Strictness {
  needsParameterTypes: boolean;
  needsResultType: boolean;
  needsEveryRaise: boolean;
}

export interface Settings {
  /** Only what is stated, here and in `strictness`. The rest is taken from the project's code. */
  layout: Partial<Layout>;
  switches: Switches;
  strictness: Partial<Strictness>;
  /** Whether `*args` and `**kwargs` must be documented. */
  documentsStars: boolean;
  /** `path` is from the settings' folder, and `code` is that of the missing docstring. */
  excludes(path: string, code: string): boolean;
  model?: string;
  minConfidence?: number;
  summaryOnly?: boolean;
}

const flag = (value: unknown, usual: boolean) =>
  typeof value === 'string'
    ? /^(true|1|yes|on)$/i.test(value)
    : value === undefined
      ? usual
      : value === true;

export const withoutUndefined = <Fields extends object>(fields: Fields): Partial<Fields> =>
  Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Partial<Fields>;

function patternOf(
  value: unknown,
  setting: string,
  form = (source: string) => source,
): RegExp | undefined {
  if (typeof value !== 'string' || value === '') return undefined;
  try {
    return new RegExp(form(value));
  } catch (cause) {
    throw new Error(`${setting} is not a regular expression that the lab can read`, { cause });
  }
}

/** It names the files and the folders that it does check. */
function pydocstyleExclusion(pydocstyle: Table): (path: string) => boolean {
  const [file, folder] = ['match', 'match-dir'].map((key) =>
    patternOf(pydocstyle[key], `pydocstyle's ${key}`, (source) => `^(?:${source})$`),
  );
  return (path) => {
    const folders = path.split('/');
    const name = folders.pop() ?? '';
    return file?.test(name) === false || folders.some((one) => folder?.test(one) === false);
  };
}

function readOwn(table: unknown): z.infer<typeof ownSchema> {
  const { data, error } = ownSchema.safeParse(table ?? {});
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new Error(
    `[tool.docstring-lab]${path.length > 0 ? ` ${String(path[0])}` : ''}: ${message}`,
  );
}

/** `tools` is as `readTools` gives it. */
export function settingsFrom(tools: Table): Settings {
  const own = readOwn(tools['docstring-lab']);
  const [ruff, pydocstyle, flake8, black] = ['ruff', 'pydocstyle', 'flake8', 'black'].map((tool) =>
    tableOf(tools[tool]),
  );
  // As a plugin, pydoclint is set up in flake8's table.
  const pydoclint = tableOf(tools.pydoclint ?? (flake8.style === undefined ? undefined : flake8));
  const hasPydoclint = tools.pydoclint !== undefined || flake8.style !== undefined;
  const asks = (key: string) => (hasPydoclint ? flag(pydoclint[key], true) : undefined);
  const ruffDocstrings = tableOf(lintTable(ruff).pydocstyle);

  const styles = [
    own.style,
    ruffDocstrings.convention,
    pydocstyle.convention,
    flake8['docstring-convention'],
    hasPydoclint ? (pydoclint.style ?? 'numpy') : undefined,
  ];
  const ofRuff = tools.ruff === undefined ? {} : ruffLayout(ruff);
  const lengths = [
    ofRuff.lineLength,
    flake8['max-line-length'],
    flake8['max-doc-length'],
    black['line-length'],
  ]
    .map(Number)
    .filter((length) => length > 0);
  const otherLength = tools.black === undefined ? undefined : BLACK_LINE_LENGTH;

  const exclusions = [
    globTest(own.exclude ?? []),
    ruffExclusion(ruff),
    pydocstyleExclusion(pydocstyle),
  ];
  const linted = patternOf(tableOf(tools.pydoclint).exclude, "pydoclint's exclude");
  return {
    layout: withoutUndefined({
      ...ofRuff,
      style: styles.flatMap((named) => STYLES.filter((style) => style === named)).at(0),
      lineLength: own['line-length'] ?? (lengths.length > 0 ? Math.min(...lengths) : otherLength),
      parameterTypes: own['repeat-types'] ?? asks('arg-type-hints-in-docstring'),
      resultTypes: own['repeat-types'] ?? asks('check-return-types'),
      yieldTypes: own['repeat-types'] ?? asks('check-yield-types'),
    }),
    switches: own,
    strictness: withoutUndefined({
      needsParameterTypes: asks('arg-type-hints-in-signature'),
      needsResultType: asks('check-return-types'),
      needsEveryRaise: !flag(pydoclint['skip-checking-raises'], false),
    }),
    documentsStars:
      flag(pydoclint['should-document-star-arguments'], true) &&
      !flag(ruffDocstrings['ignore-var-parameters'], false),
    excludes: (path, code) =>
      exclusions.some((excludes) => excludes(path, code)) || (linted?.test(path) ?? false),
    model: own.model,
    minConfidence: own['min-confidence'],
    summaryOnly: own['summary-only'],
  };
}
