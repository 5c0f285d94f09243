// The library's functions, but for where models are found, which differs between Node and the browser.
import { fromBytes } from '../data/sources/bytes';
import { firstParagraph } from '../data/text';
import { openChecked } from '../doctor/openChecked';
import { scoreRows, summarize } from '../metrics/scores';
import type { ModelFolder } from '../model/files/folder';
import { faultOf, findFunctions } from '../python/functions';
import { loadParser } from '../python/parser';
import { resolveModel, type FoundModel } from '../training/resolveModel';
import type * as Api from './api';
import { LoadedModel } from './model';
import { inTurn } from './turns';

export const settings: Api.Settings = {};
let opening: Promise<unknown> | undefined;

export const configure: typeof Api.configure = (changes) => {
  if (opening) throw new Error('Call configure before the first model is loaded.');
  Object.assign(settings, changes);
};

export const readFunctions: typeof Api.readFunctions = async (source) =>
  findFunctions(await loadParser(), source)
    .functions.filter((found) => !faultOf(found))
    .map(({ name, line, code, docstring }) => ({
      name,
      line,
      code,
      docstring,
      summary: firstParagraph(docstring ?? '') || null,
    }));

export const score: typeof Api.score = async (predictions, references) => {
  if (predictions.length !== references.length || references.length === 0)
    throw new Error(
      `Each prediction needs one reference, and there are ${predictions.length} and ${references.length}.`,
    );
  return summarize(await scoreRows(predictions, references));
};

type Find = (name: string) => Promise<FoundModel>;

function findGiven(files: Api.ModelFiles, find: Find): Promise<FoundModel> {
  const given: ModelFolder = {
    label: 'the given model',
    file: (name) =>
      Promise.resolve(
        Object.hasOwn(files, name) ? fromBytes(new Uint8Array(files[name])) : undefined,
      ),
  };
  return resolveModel(given.label, {
    folder: async (name) => (name === given.label ? given : (await find(name)).folder),
    findBase: ({ name, revision }) => Promise.resolve(revision ? `${name}@${revision}` : name),
  });
}

export const loaderFor =
  (find: Find): typeof Api.loadModel =>
  (model, options = {}) =>
    inTurn(async () => {
      opening ??= openChecked(settings.backend ?? 'auto').catch((error: unknown) => {
        opening = undefined;
        throw error;
      });
      await opening;
      return LoadedModel.open(
        await (typeof model === 'string' ? find(model) : findGiven(model, find)),
        options,
      );
    });
