// Looks at a data set through a model's tokenizer, without loading its weights.
import { Hub } from '../data/hub/client';
import type { Source } from '../data/source';
import { Survey } from '../data/survey';
import { preprocessingOf } from '../model/files/config';
import { openConfig, openTokenizer } from '../model/files/open';
import { Prompter } from '../model/prompt';
import { loadParser } from '../python/parser';
import { findModel } from './findModel';
import { localRows } from './stages/data';

export async function openSurvey(source: Source, model: string, hub: string): Promise<Survey> {
  const found = await findModel(model, new Hub(hub));
  const config = await openConfig(found);
  const tokenizer = await openTokenizer(found, config);
  const preprocessing = preprocessingOf(config);
  const prompter = new Prompter(await loadParser(), tokenizer, preprocessing);
  return new Survey(await localRows(source), tokenizer, preprocessing, (subject) =>
    prompter.textOf(subject),
  );
}
