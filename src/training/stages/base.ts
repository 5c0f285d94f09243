// What every arm starts from: a tokenizer and, if the model is pretrained, weights.

import type { Hub } from '../../data/hub/client';
import { identify } from '../../data/sources/hash';
import { sourceText, targetText } from '../../data/text';
import { learnVocabulary, type Vocabulary } from '../../data/tokenizer/learn';
import type { Tokenizer } from '../../data/tokenizer/tokenizer';
import { openFingerprints } from '../../model/files/folder';
import { openModel } from '../../model/files/open';
import type { BaseReference } from '../../model/files/peft';
import { RobertaTokenizer } from '../../model/roberta/tokenizer';
import type { Weights } from '../../model/weights';
import { readJson, storeJson } from '../../storage/files';
import { describeDownload } from '../../storage/modelRecords';
import type { DownloadProgress } from '../../storage/models';
import { findModel, referenceTo } from '../findModel';
import type { HashedCorpus } from './data';
import type { Pipeline } from './pipeline';
import type { Stage } from './stage';

export interface Base {
  tokenizer: Tokenizer;
  weights?: Weights;
  /** What an adapter that is trained on it names it by. */
  reference?: Required<BaseReference>;
  /** Of what the weights were already trained on, where that is known. */
  fingerprints: Iterable<number>;
  hashes: { tokenizer: string; weights: string | null };
}

export const showDownload =
  (stage: Pick<Stage, 'tick'>): DownloadProgress =>
  (file, done, total) =>
    stage.tick({ done, total, note: describeDownload(file, done, total) });

function loadPretrained(pipeline: Pipeline, name: string, hub: Hub): Promise<Base> {
  return pipeline.step('model', async (stage) => {
    const found = await findModel(name, hub, showDownload(stage));
    const saved = await openModel(found);
    const { tokenizer, weights } = saved;
    pipeline.run.base = found.baseName;
    await stage.tick({ note: found.folder.label });
    const hash = await saved.baseHash();
    const adapterHash = await saved.adapterHash();
    return {
      tokenizer,
      weights,
      reference: { ...(await referenceTo(found, hub)), hash },
      fingerprints: (await openFingerprints(found.folder, found.base)) ?? [],
      hashes: {
        tokenizer: await identify(tokenizer.identity),
        weights: adapterHash ? await identify([hash, adapterHash]) : hash,
      },
    };
  });
}

export async function prepareBase(
  pipeline: Pipeline,
  corpus: HashedCorpus,
  hub: Hub,
): Promise<Base> {
  const { model } = pipeline.run.experiment;
  if (model.pretrained !== null) return loadPretrained(pipeline, model.pretrained, hub);
  const { vocabulary, splitIdentifiers } = model;
  const done = await pipeline.stage(
    'model',
    [corpus.hash, vocabulary, splitIdentifiers],
    async (stage) => {
      function* texts(): Generator<string> {
        for (const { code, summary } of corpus.train)
          yield sourceText(code, splitIdentifiers) + targetText(summary, splitIdentifiers);
      }
      const learned = learnVocabulary(texts(), vocabulary);
      await stage.tick({ note: `${Object.keys(learned.vocab).length} tokens` });
      await stage.commit(async () => ({ vocabulary: await storeJson(learned) }), undefined, true);
    },
  );
  const tokenizer = new RobertaTokenizer(
    await readJson<Vocabulary>(done, 'vocabulary'),
    splitIdentifiers,
  );
  return {
    tokenizer,
    fingerprints: [],
    hashes: { tokenizer: await identify(tokenizer.identity), weights: null },
  };
}
