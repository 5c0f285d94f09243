// What every arm starts from: a tokenizer, an architecture and, if pretrained, weights.
import type { Corpus } from '../../data/corpus';
import type { Hub } from '../../data/hub/client';
import { sourceText, targetText } from '../../data/text';
import { learnVocabulary, type Vocabulary } from '../../data/tokenizer/learn';
import { Tokenizer } from '../../data/tokenizer/tokenizer';
import { architectureSchema, FIRST_POSITION, type Architecture } from '../../model/architecture';
import { openConfig, openFingerprints, openModel, WEIGHT_FILES } from '../../model/files/folder';
import type { Weights } from '../../model/weights';
import { hashFile, identify, readJson, storeJson } from '../../storage/files';
import type { DownloadProgress } from '../../storage/models';
import type { Experiment } from '../experiment/schema';
import { findModel } from '../findModel';
import type { Pipeline, Stage } from './stage';

export interface Base {
  tokenizer: Tokenizer;
  weights: Weights[];
  /** Of what the weights were already trained on, where that is known. */
  fingerprints: Iterable<number>;
  hashes: { tokenizer: string; weights: string | null };
}

export async function architectureOf(
  { model, data, decoding }: Experiment,
  hub: Hub,
): Promise<Architecture> {
  const longest = Math.max(data.sourceTokens, data.targetTokens + 1);
  if (model.pretrained === null) {
    const positions = FIRST_POSITION + Math.max(longest, decoding.maxTokens);
    return architectureSchema.strip().parse({ ...model, positions, epsilon: 1e-5 });
  }
  const folder = await findModel(model.pretrained, hub);
  const { architecture } = await openConfig(folder);
  const most = architecture.positions - FIRST_POSITION;
  if (longest > most)
    throw new Error(
      `${folder.label} reads at most ${most} tokens. Lower data.sourceTokens or data.targetTokens.`,
    );
  const layers = (stack: 'encoderLayers' | 'decoderLayers') => {
    if ((model[stack] ?? 0) > architecture[stack])
      throw new Error(
        `model.${stack} is more than the ${architecture[stack]} that ${folder.label} has.`,
      );
    return model[stack] ?? architecture[stack];
  };
  return {
    ...architecture,
    encoderLayers: layers('encoderLayers'),
    decoderLayers: layers('decoderLayers'),
    dropout: model.dropout ?? architecture.dropout,
  };
}

export const showDownload =
  (stage: Pick<Stage, 'tick'>): DownloadProgress =>
  (file, done, total) =>
    stage.tick(
      WEIGHT_FILES.includes(file)
        ? {
            done,
            total,
            note: `Downloading ${file}: ${Math.round(done / 1e6)} of ${Math.round(total / 1e6)} MB`,
          }
        : {},
    );

function loadPretrained(pipeline: Pipeline, name: string, hub: Hub): Promise<Base> {
  return pipeline.step('model', async (stage) => {
    const folder = await findModel(name, hub, showDownload(stage));
    const { tokenizer, weights } = await openModel(folder);
    const file = (await folder.file(WEIGHT_FILES[0])) ?? (await folder.file(WEIGHT_FILES[1]));
    await stage.tick({ note: folder.label });
    const hashes = {
      tokenizer: await identify(tokenizer.file),
      weights: file ? await hashFile(file) : null,
    };
    return {
      tokenizer,
      weights: [weights],
      fingerprints: (await openFingerprints(folder)) ?? [],
      hashes,
    };
  });
}

export async function prepareBase(
  pipeline: Pipeline,
  corpus: Corpus & { hash: string },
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
  const tokenizer = new Tokenizer({
    ...(await readJson<Vocabulary>(done, 'vocabulary')),
    splitIdentifiers,
  });
  return {
    tokenizer,
    weights: [],
    fingerprints: [],
    hashes: { tokenizer: await identify(tokenizer.file), weights: null },
  };
}
