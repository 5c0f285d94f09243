// The pretrained model of the comparison, converted once for its peers, and the functions that it is given.
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { chooseFunctions } from '../../src/bench/comparison/functions';
import { firstParagraph } from '../../src/data/text';
import { openModel } from '../../src/model/files/open';
import { folderAt } from '../reference/records';
import { lab, linesOf } from '../support/cli';
import { python } from './python';

const MODEL = process.env.MODEL ?? 'HuggingFaceTB/SmolLM2-360M-Instruct';
const RANDOM = Boolean(process.env.RANDOM_WEIGHTS);

export const MODEL_NAME = basename(resolve(MODEL)) + (RANDOM ? '-random' : '');
export const MODEL_FOLDER = join(tmpdir(), 'docstring-lab-comparison', MODEL_NAME);

export const convert = (...formats) =>
  python(
    'e2e/bench/convert/main.py',
    MODEL,
    MODEL_FOLDER,
    ...formats,
    ...(RANDOM ? ['--random'] : []),
  );

async function load() {
  await convert();
  const folder = folderAt(MODEL_FOLDER);
  const saved = await openModel({ folder, base: folder });
  const rows = linesOf(await lab('extract', resolve('dist/app/generated/starter-corpus.zip')));
  const pairs = rows
    .filter(({ docstring }) => docstring)
    .map(({ path, code, docstring }) => ({ path, code, summary: firstParagraph(docstring) }));
  return { saved, functions: chooseFunctions(pairs, saved.tokenizer) };
}

let loading;

/** The functions are from CPython's standard library. */
export const pretrained = () => (loading ??= load());
