// BERTScore for every system's outputs, by a scorer that the lab's own encoder runs.
import { device } from '../../engine/device';
import { bertScores } from '../../metrics/bertScore';
import { openModel } from '../../model/files/open';
import { groupByTokens } from '../../model/packing';
import { roberta } from '../../model/roberta';
import { buildEncoder, resized } from '../../model/spec';
import { loadWeights } from '../../model/weights';
import { readLines, storeLines } from '../../storage/files';
import type { Experiment } from '../experiment/schema';
import { findModel } from '../findModel';
import { showDownload } from './base';
import type { RunContext } from './context';

/** About 2,000 tokens. */
const BATCH_CHARACTERS = 8000;

/** Takes each system's predictions, and returns each system's scores. */
export async function scoreByBert(
  context: RunContext,
  scorer: NonNullable<Experiment['bertScore']>,
  systems: readonly string[][],
): Promise<number[][]> {
  const rows = context.corpus.test.map(({ summary }, row) => ({
    reference: summary,
    predictions: systems.map((texts) => texts[row]),
  }));
  const done = await context.pipeline.stage(
    'bertScore',
    [scorer, rows, device().info.backend],
    async (stage) => {
      const saved = await openModel(
        await findModel(scorer.model, context.hub, showDownload(stage)),
      );
      const { family, architecture, tokenizer, weights } = saved;
      if (family !== roberta)
        throw new Error(
          `bertScore.model must be a RoBERTa, and ${scorer.model} is a ${family.name}.`,
        );
      const encoder = buildEncoder(resized(saved, { encoderLayers: scorer.layer }));
      const longest = family.limits(architecture).source;
      try {
        await loadWeights(encoder.parameters, weights);
        await stage.tick({ note: `${scorer.model}, layer ${scorer.layer}` });
        const batches = groupByTokens(
          rows,
          (row) => row.reference.length + row.predictions.join().length,
          BATCH_CHARACTERS,
        );
        const scores = await stage.mapBatches(batches, (batch) =>
          bertScores(encoder, tokenizer.codec, longest, batch),
        );
        await stage.commit(async () => ({ results: await storeLines(scores) }), undefined, true);
      } finally {
        encoder.parameters.free();
        device().trim();
      }
    },
  );
  const scores = await readLines<number[]>(done, 'results');
  return systems.map((_, system) => scores.map((ofRow) => ofRow[system]));
}
