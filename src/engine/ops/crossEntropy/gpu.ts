import { EACH_COLUMN, eachRow, when } from '../../webgpu/shapes';
import { COPY_SHADER, logSumExpShader } from '../pointer/gpu';
import type { RowLosses } from './types';

const MIX_IN_COPYING = /* wgsl */ `
  let first = ranges(row, 0u);
  let count = ranges(row, 1u) - first;
  let gateLogit = gate(row, 0u);
  let sourceSum = sourceLogSumExp(row, count);
  var copied = 0.0;
  for (var j = lane; j < count; j += LANES) {
    if (sourceIds(first + j, 0u) == label) { copied += exp(scores(row, j) - sourceSum); }
  }
  copied = rowSum(copied);
  let logGenerated = logLikelihood + logSigmoid(gateLogit);
  logLikelihood = logGenerated;
  if (copied > 1e-30) { logLikelihood = logAdd(logGenerated, logSigmoid(-gateLogit) + log(copied)); }
  generated = exp(logGenerated - logLikelihood);
  rowBarrier();
  for (var j = lane; j < count; j += LANES) {
    let weight = exp(scores(row, j) - sourceSum);
    let share = select(0.0, weight / max(copied, 1e-30), sourceIds(first + j, 0u) == label);
    set_scores(row, j, u.scale * (1.0 - generated) * (weight - share));
  }
  if (lane == 0u) { set_gate(row, 0u, u.scale * (exp(logSigmoid(gateLogit)) - generated)); }`;

export function rowLossesGpu({ logits, labels, losses, copy, gradientScale }: RowLosses): void {
  const learning = gradientScale !== undefined;
  const args = {
    read: { labels, sourceIds: copy?.sourceIds, ranges: copy?.ranges },
    write: { logits, losses, scores: copy?.scores, gate: copy?.gate },
    floats: { scale: gradientScale ?? 0 },
    variant: [learning],
  };
  eachRow(
    'crossEntropy',
    logits,
    args,
    (has) => /* wgsl */ `
    ${logSumExpShader('vocabularyLogSumExp', 'logits')}
    ${when(has('gate'), COPY_SHADER)}
    fn each(row: u32) {
      let label = labels(row, 0u);
      let logSumExp = vocabularyLogSumExp(row, u.columns);
      var logLikelihood = logits(row, label) - logSumExp;
      // The share of the likelihood that came from the vocabulary.
      var generated = 1.0;
      ${when(has('gate'), MIX_IN_COPYING)}
      if (lane == 0u) { set_losses(row, 0u, -logLikelihood); }
      if (${learning}) {
        rowBarrier();
        ${EACH_COLUMN} {
          set_logits(row, c, u.scale * generated * (exp(logits(row, c) - logSumExp) - f32(c == label)));
        }
      }
    }`,
  );
}
