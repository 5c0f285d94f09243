#!/usr/bin/env node
// The command line's grammar. Each command loads only when it is called.
import { Command, InvalidArgumentError, Option } from 'commander';

import { description, engines, name as packageName, version } from '../../package.json';

import { PRECISIONS, SIZES, TASKS, type Case } from '../bench/cases';
import type { BenchRequest } from '../bench/results';
import { RULE_NAMES, type Rule } from '../conventions/rules';
import { LANGUAGES, type Language } from '../data/languages';
import { ROLES, type ColumnMap } from '../data/sources/columns';
import { decodingSchema, type Decoding } from '../decoding/settings';
import { PROFILED_MODELS, type ProfiledModel } from '../doctor/report';
import type { BackendChoice } from '../engine/chooseBackend';
import { messageOf } from '../errors';
import { BITS } from '../model/declarations';
import { STYLES } from '../python/layout';
import { parseValue } from '../training/experiment/setting';
import type { TableFormat } from '../training/report/formats';
import { useNode } from './platform';
import { warn } from './progress';

const PORT = 4747;

const wholeNumber = (least: number, most: number) => (text: string) => {
  if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most)
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  return Number(text);
};

function addColumn(text: string, columns: ColumnMap = {}): ColumnMap {
  const [, role = '', name] = /^(\w+)=(.+)$/.exec(text) ?? [];
  if (!(ROLES as string[]).includes(role))
    throw new InvalidArgumentError(`Write ROLE=COLUMN, with a role from: ${ROLES.join(', ')}.`);
  return { ...columns, [role]: name };
}

function addSetting(text: string, settings: Record<string, unknown> = {}): Record<string, unknown> {
  const [, path = '', value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!path) throw new InvalidArgumentError('Write PATH=VALUE, such as data.train=1000.');
  return { ...settings, [path]: parseValue(value) };
}

const decodingSetting = (key: keyof Decoding) => (text: string) => {
  const { data, error } = decodingSchema.shape[key].safeParse(Number(text));
  if (error) throw new InvalidArgumentError(error.issues[0].message);
  return data;
};

const backend = () =>
  new Option('--backend <name>', 'where to compute; auto takes WebGPU only on real hardware')
    .choices(['auto', 'webgpu', 'wasm'])
    .default('auto');
const model = () =>
  new Option(
    '--model <model>',
    'writer, starter, encoder, a name on the hub, or the folder or archive of a model or an adapter',
  );
const bits = () =>
  new Option('--bits <number>', `keep the model's weights in ${BITS.join(', ')} bits`).argParser(
    (text) => {
      if (!BITS.some((allowed) => String(allowed) === text))
        throw new InvalidArgumentError(`It must be one of ${BITS.join(', ')}.`);
      return Number(text);
    },
  );
const minConfidence = () =>
  new Option(
    '--min-confidence <number>',
    "offer nothing less confident, in place of the model's own threshold",
  ).argParser(decodingSetting('minConfidence'));
const column = () =>
  new Option(
    '--column <role=name>',
    'say which column of a table plays a role, such as code=body',
  ).argParser(addColumn);
const language = () =>
  new Option('--language <name>', "of a table's rows that do not say").choices(LANGUAGES);
const exclude = () =>
  new Option('--exclude <pattern>', 'leave out files, as .gitignore would').argParser(
    (pattern, earlier: string[] | undefined) => [...(earlier ?? []), pattern],
  );

const rules = (flags: string, help: string) =>
  new Option(flags, `${help}: ${RULE_NAMES.join(', ')}`).argParser(
    (text, earlier: Rule[] | undefined) => {
      const named = text.split(',').map((name) => RULE_NAMES.find((rule) => rule === name));
      if (!named.every((rule) => rule !== undefined))
        throw new InvalidArgumentError(`The rules are: ${RULE_NAMES.join(', ')}.`);
      return [...(earlier ?? []), ...named];
    },
  );

/** The options that say which definitions a command is about. */
const withScope = (command: Command) =>
  command
    .argument('<path...>', 'Python files or folders')
    .option('--since <ref>', 'only what has changed since this commit, branch or tag')
    .addOption(rules('--document <rule>', 'do not leave these alone'))
    .addOption(rules('--skip <rule>', 'leave these alone'))
    .addOption(exclude());

interface Options extends Partial<
  Pick<Decoding, 'beams' | 'lengthPenalty' | 'repetitionPenalty' | 'minConfidence'>
> {
  backend: BackendChoice;
  model: string;
  out: string;
  to: string;
  port: number;
  column?: ColumnMap;
  exclude?: string[];
  history?: boolean;
  language?: Language;
}

type BenchOptions = Pick<BenchRequest, 'quick' | 'limit' | 'precision'> & {
  json?: boolean;
  profile?: ProfiledModel[] | true;
} & {
  [Key in keyof Case]?: Case[Key][];
};

const sourceOf = (paths: string[], options: Options) => ({
  paths,
  columns: options.column,
  exclude: options.exclude,
  history: options.history,
  language: options.language,
});

const program = new Command('docstring-lab')
  .description(description)
  .version(version)
  .showSuggestionAfterError(false);

program
  .command('serve', { isDefault: true })
  .description('serve the app on this machine (the default)')
  .option('--port <number>', 'runs are stored by port, so keep to one', wholeNumber(1, 65535), PORT)
  .allowExcessArguments()
  .action(async (options: Options, { args }: Command) => {
    if (args.length > 0) throw new Error(`There is no command "${args[0]}". See --help.`);
    await (await import('./commands/serve')).serve(options);
  });

program
  .command('run')
  .description('run an experiment or a sweep, or go on with one that was interrupted')
  .argument('<experiment>', 'a preset, an experiment file or a report.json')
  .requiredOption('--out <folder>', 'where the report, the predictions and the checkpoints go')
  .addOption(backend())
  .option('--seed <number>', "in place of the experiment's seed", wholeNumber(0, 2 ** 31))
  .option('--data <path...>', "in place of the experiment's data")
  .option(
    '--set <path=value>',
    'change one field, such as encoders.code-code.margin=0.1',
    addSetting,
  )
  .option('--allow-changes', 'replay a report even if its data or pretrained weights have changed')
  .action(async (what: string, options: Options) =>
    (await import('./commands/run')).run(what, options),
  );

program
  .command('compare')
  .description('give paired differences between runs, on the test rows that they share')
  .argument('<folder...>', 'an --out folder, or one in its runs/; the first is the reference')
  .addOption(
    new Option('--format <name>').choices(['markdown', 'csv', 'latex', 'json']).default('markdown'),
  )
  .action(async (folders: string[], options: { format: TableFormat | 'json' }) =>
    (await import('./commands/compare')).compare(folders, options),
  );

program
  .command('embed')
  .description("write each function's vector to a NumPy file, and print a line of JSON for each")
  .argument('<path...>', 'anything that extract reads')
  .requiredOption('--out <file>', 'the .npy file')
  .addOption(model().default('encoder'))
  .addOption(bits())
  .addOption(backend())
  .addOption(column())
  .addOption(language())
  .addOption(exclude())
  .action(async (paths: string[], options: Options) =>
    (await import('./commands/embed')).embed(sourceOf(paths, options), options),
  );

program
  .command('export')
  .description('export a run as an archive, or one of its models as a folder')
  .argument('<folder>', "the run's --out")
  .requiredOption('--to <path>', 'the archive, or for a model a folder or a .zip')
  .option('--run <name>', 'which of the runs in the folder; by default the last to finish')
  .option('--model <name>', 'an arm of the run, or an encoder if no arm has that name')
  .addOption(new Option('--encoder <name>', 'an encoder of the run').conflicts('model'))
  .option('--half', "keep the model's weights in 16 bits")
  .option('--merge', 'fold a LoRA adapter into its base, which makes a whole model')
  .action(async (out: string, options: Options) =>
    (await import('./commands/export')).exportFrom(out, options),
  );

program
  .command('extract')
  .description('print a line of JSON for each function or row')
  .argument('<path...>', 'Python files, folders, archives or tables')
  .option('--history', "read git repositories' commits, for functions before and after")
  .addOption(column())
  .addOption(language())
  .addOption(exclude())
  .action(async (paths: string[], options: Options) =>
    (await import('./commands/extract')).extract(sourceOf(paths, options)),
  );

program
  .command('score')
  .description('score predictions against references')
  .argument('<file>', 'rows of {prediction, reference}')
  .option('--json', 'print JSON')
  .action(async (path: string, options: { json?: boolean }) =>
    (await import('./commands/score')).score(path, options),
  );

program
  .command('evaluate')
  .description("score a model on a data set's documented functions")
  .argument('<path...>', 'anything that extract reads')
  .addOption(model().default('starter'))
  .addOption(bits())
  .option('--json', 'print JSON')
  .option('--beams <number>', "in place of the model's own setting", decodingSetting('beams'))
  .option('--length-penalty <number>', 'likewise', decodingSetting('lengthPenalty'))
  .option('--repetition-penalty <number>', 'likewise', decodingSetting('repetitionPenalty'))
  .addOption(minConfidence())
  .option(
    '--sample <count>',
    'score only so many functions, the same ones for any model',
    wholeNumber(1, 1e9),
  )
  .option('--summary-only', 'do not write or score the descriptions of parameters')
  .option('--rows <file>', "write each function's reference and output there, as JSON Lines")
  .addOption(backend())
  .addOption(column())
  .addOption(language())
  .addOption(exclude())
  .action(async (paths: string[], options: Options) => {
    const decoding = Object.fromEntries(
      Object.entries(options).filter(([key]) => key in decodingSchema.shape),
    );
    await (
      await import('./commands/evaluate')
    ).evaluate(sourceOf(paths, options), decoding, options);
  });

withScope(program.command('suggest'))
  .description('write the docstrings that Python files lack, as a unified diff')
  .option('--write', 'change the files in place')
  .option('--update', 'mend stale sections too')
  .option('--all', 'document everything, whatever the rules and the confidence')
  .option('--summary-only', 'write no sections')
  .addOption(new Option('--style <name>', "in place of the project's own").choices(STYLES))
  .option('--json', 'print a line of JSON for each suggestion, in place of the diff')
  .addOption(model())
  .addOption(minConfidence())
  .addOption(bits())
  .addOption(backend())
  .action(async (paths: string[], options: Options) =>
    (await import('./commands/suggest')).suggest(paths, options),
  );

withScope(program.command('check'))
  .description('report missing and stale docstrings, and exit with 1 if there are any')
  .option('--all', 'ask for every docstring, whatever the rules')
  .option('--json', 'print a line of JSON for each finding')
  .action(async (paths: string[], options: Options) =>
    (await import('./commands/check')).check(paths, options),
  );

program
  .command('bench')
  .description('time the lab beside stock TensorFlow.js and jax-js')
  .option('--quick', 'a micro model, in under 5 minutes with no GPU')
  .option('--json', 'print JSON')
  .addOption(new Option('--backend <name...>', 'only these backends').choices(['webgpu', 'wasm']))
  .addOption(new Option('--size <name...>', 'only these models').choices(Object.keys(SIZES)))
  .addOption(new Option('--task <name...>', 'only these tasks').choices(TASKS))
  .addOption(
    new Option('--precision <name>', 'f32 trains the lab like its peers, even where there is f16')
      .choices(PRECISIONS)
      .default('auto'),
  )
  .option('--limit <seconds>', 'the time that a subject gets for one case', wholeNumber(1, 86_400))
  .addOption(
    new Option('--profile [model...]', "in place of the peers, list the lab's GPU kernels")
      .choices(PROFILED_MODELS)
      .conflicts(['quick', 'backend', 'size', 'task', 'limit']),
  )
  .action(async ({ backend: backends, size, task, profile, json, ...options }: BenchOptions) => {
    if (profile) {
      const models: ProfiledModel[] = profile === true ? ['codebert', 'smollm2-360m'] : profile;
      await (
        await import('./commands/doctor')
      ).profile({ models, f32: options.precision === 'f32' }, json);
    } else
      await (
        await import('./commands/bench')
      ).bench({ ...options, backends, sizes: size, tasks: task }, json);
  });

program
  .command('doctor')
  .description('check the GPU against the CPU, and print a report of this machine')
  .option('--json', 'print JSON')
  .action(async (options: { json?: boolean }) =>
    (await import('./commands/doctor')).doctor(options),
  );

// npm runs a script in its package's folder, and paths are meant from the caller's.
const { npm_package_name: running, npm_lifecycle_event: script, INIT_CWD } = process.env;
if (running === packageName && script === 'lab' && INIT_CWD) process.chdir(INIT_CWD);

// npm only warns of an old Node, and pre-commit may pick another one than the shell does.
if (parseInt(process.versions.node) < Number(engines.node.replace('>=', '')))
  program.error(
    `error: The lab needs Node ${engines.node}, and ${process.execPath} is ${process.version}.`,
  );

useNode();
// A reader such as `head` may close the pipe early, which is no fault.
process.stdout.on('error', ({ code }: NodeJS.ErrnoException) =>
  process.exit(code === 'EPIPE' ? 0 : 1),
);

program.parseAsync().catch((error: unknown) => {
  warn(`error: ${messageOf(error)}`);
  process.exitCode = 1;
});
