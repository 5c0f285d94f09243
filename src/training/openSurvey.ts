// Looks at a data set through a model's tokenizer, without loading its weights.
import { Hub } from '../data/hub/client';
import type { Source } from '../data/source';
import { Survey } from '../data/survey';
import { preprocessingOf } from '../model/files/config';
import { openConfig, openTokenizer } from '../model/files/open';
import { findModel } from './findModel';
import { localRows } from './stages/data';

export async function openSurvey(source: Source, model: string, hub: string): Promise<Survey> {
  const found = await findModel(model, new Hub(hub));
  const config = await openConfig(found);
  return new Survey(
    await localRows(source),
    await openTokenizer(found, config),
    preprocessingOf(config),
  );
}
