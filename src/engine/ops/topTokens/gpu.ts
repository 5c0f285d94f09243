// Each lane owns the token ids that equal it modulo LANES, so lanes never write the same score.
import { LOWEST } from '../../webgpu/kernel';
import { EACH_COLUMN, eachRow, when } from '../../webgpu/shapes';
import { COPY_SHADER, logSumShader } from '../pointer/gpu';
import type { Selection } from './types';

const MIX_IN_COPYING = /* wgsl */ `
  let first = ranges(row, 0u);
  let count = ranges(row, 1u) - first;
  let copyShift = logSigmoid(-gate(row, 0u)) - sourceLogSum(row, count);
  for (var j = 0u; j < count; j++) {
    let id = sourceIds(first + j, 0u);
    if (id % LANES == lane) { set_logits(row, id, logAdd(logits(row, id), scores(row, j) + copyShift)); }
  }`;

export function selectGpu({ logits, copy, history, repetitionPenalty, out }: Selection): void {
  const args = {
    read: { history, ...copy },
    write: { logits, out },
    ints: { length: history.columns, count: out.columns / 2 },
    floats: { repetitionPenalty },
  };
  eachRow(
    'topTokens',
    logits,
    args,
    (has) => /* wgsl */ `
    ${logSumShader('vocabularyLogSum', 'logits')}
    ${when(has('gate'), COPY_SHADER)}
    // This lane's best score, and its id.
    fn laneBest(row: u32) -> vec2f {
      var best = vec2f(${LOWEST}, 1e9);
      ${EACH_COLUMN} {
        let score = logits(row, c);
        if (score > best.x) { best = vec2f(score, f32(c)); }
      }
      return best;
    }
    fn each(row: u32) {
      let shift = ${when(has('gate'), 'logSigmoid(gate(row, 0u))')} - vocabularyLogSum(row, u.columns);
      ${EACH_COLUMN} { set_logits(row, c, logits(row, c) + shift); }
      ${when(has('gate'), MIX_IN_COPYING)}
      for (var i = 0u; i < u.length; i++) {
        let id = history(row, i);
        var fresh = id % LANES == lane;
        for (var j = 0u; fresh && j < i; j++) { fresh = history(row, j) != id; }
        if (fresh) { set_logits(row, id, logits(row, id) * u.repetitionPenalty); }
      }
      var best = laneBest(row);
      for (var rank = 0u; rank < u.count; rank++) {
        let score = rowMax(best.x);
        let id = -rowMax(select(-1e9, -best.y, best.x == score));
        if (best.y == id) {
          set_out(row, 2u * rank, score);
          set_out(row, 2u * rank + 1u, id);
          if (id < 1e9) { set_logits(row, u32(id), ${LOWEST}); }
          best = laneBest(row);
        }
      }
    }`,
  );
}
