// Between barriers each token id has one owning lane, so lanes never write the same score.
import { LOWEST } from '../../webgpu/kernel';
import { EACH_COLUMN, eachRow, when } from '../../webgpu/shapes';
import { COPY_SHADER, logSumExpShader } from '../pointer/gpu';
import type { Selection } from './types';

const MIX_IN_COPYING = /* wgsl */ `
  let first = ranges(row, 0u);
  let count = ranges(row, 1u) - first;
  let copyShift = logSigmoid(-gate(row, 0u)) - sourceLogSumExp(row, count);
  for (var j = 0u; j < count; j++) {
    let id = sourceIds(first + j, 0u);
    if (id % LANES == lane) { set_logits(row, id, logAdd(logits(row, id), scores(row, j) + copyShift)); }
  }`;

/** Defines `name(row, first)`, which moves the best of `count` tokens into the output from pair `first` on. */
const selector = (name: string, count: string, idOf: string) => /* wgsl */ `
  // This lane's best score, and its id.
  fn ${name}LaneBest(row: u32) -> vec2f {
    var best = vec2f(${LOWEST}, 1e9);
    for (var c = lane; c < ${count}; c += LANES) {
      let score = logits(row, ${idOf});
      if (score > best.x) { best = vec2f(score, f32(${idOf})); }
    }
    return best;
  }
  fn ${name}(row: u32, first: u32) {
    var best = ${name}LaneBest(row);
    for (var rank = first; rank < first + u.k; rank++) {
      let score = rowMax(best.x);
      let id = -rowMax(select(-1e9, -best.y, best.x == score));
      if (best.y == id) {
        set_out(row, 2u * rank, score);
        set_out(row, 2u * rank + 1u, id);
        if (id < 1e9) { set_logits(row, u32(id), ${LOWEST}); }
        best = ${name}LaneBest(row);
      }
    }
  }`;

export function selectGpu({
  logits,
  copy,
  history,
  bestColumn,
  repetitionPenalty,
  endIds,
  out,
}: Selection): void {
  const args = {
    read: { endIds, ...copy },
    write: { logits, history, out },
    ints: {
      length: repetitionPenalty === 1 ? 0 : history.columns,
      bestColumn,
      k: out.columns / 4,
      ends: endIds.rows,
    },
    floats: { repetitionPenalty },
  };
  eachRow(
    'topK',
    logits,
    args,
    (has) => /* wgsl */ `
    ${logSumExpShader('vocabularyLogSumExp', 'logits')}
    ${when(has('gate'), COPY_SHADER)}
    ${selector('selectEnding', 'u.ends', 'endIds(c, 0u)')}
    ${selector('selectGoingOn', 'u.columns', 'c')}
    fn each(row: u32) {
      let shift = ${when(has('gate'), 'logSigmoid(gate(row, 0u))')} - vocabularyLogSumExp(row, u.columns);
      ${EACH_COLUMN} { set_logits(row, c, logits(row, c) + shift); }
      ${when(has('gate'), MIX_IN_COPYING)}
      for (var i = 0u; i < u.length; i++) {
        let id = history(row, i);
        var fresh = id % LANES == lane;
        for (var j = 0u; fresh && j < i; j++) { fresh = history(row, j) != id; }
        if (fresh) { set_logits(row, id, logits(row, id) * u.repetitionPenalty); }
      }
      rowBarrier();
      selectEnding(row, u.k);
      for (var c = lane; c < u.ends; c += LANES) { set_logits(row, endIds(c, 0u), ${LOWEST}); }
      rowBarrier();
      selectGoingOn(row, 0u);
      rowBarrier();
      if (lane == 0u) { set_history(row, u.bestColumn, u32(out(row, 1u))); }
    }`,
  );
}
