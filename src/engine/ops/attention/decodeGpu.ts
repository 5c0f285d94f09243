// Attention for a few queries, as in decoding. A workgroup takes one query and head. Its threads
// score a key each, and then share out the dimensions of those keys' values.
import type { Matrix } from '../../matrix';
import { dispatch, LOWEST, WORKGROUP_SIZE } from '../../webgpu/kernel';
import { unroll, when } from '../../webgpu/shapes';
import { headsKernel, keysAndValues } from './headsGpu';
import type { Attention, CachedAttention, Operands } from './types';

/** Up to this many queries would leave most of a tile empty. */
const FEW_QUERIES = 8;

export const suitsEachQuery = ({ layout, mask, bias }: Attention): boolean =>
  layout.longestQueries <= FEW_QUERIES && !mask && !bias;

/** The keys are either those that `slots` lists, or a range. */
interface Keys {
  slots?: Matrix;
  ranges?: Matrix;
  /** Receives each softmax's log-sum-exp. */
  stats?: Matrix;
}

export function attendEachQuery(
  operands: Operands,
  { slots, ranges, stats }: Keys,
  longestKeys: number,
): void {
  const { q, k, out, bias, shape } = operands;
  const read = { q, kv: keysAndValues(k), bias, slots, ranges };
  const kernel = headsKernel(operands, { read, write: { out, stats } });
  const fours = Math.ceil(shape.headDim / 4);
  const lanes = Math.min(WORKGROUP_SIZE, 2 ** Math.ceil(Math.log2(fours)));
  const eachSum = (code: (sum: string, four: string) => string) =>
    unroll(Math.ceil(fours / lanes), (n) => code(`acc${n}`, `${n * lanes}u + lane`));
  const cost = {
    flops: 4 * q.rows * longestKeys * q.columns,
    bytes: 8 * q.rows * longestKeys * k.columns,
  };
  dispatch(
    'attendDecode',
    q.rows * shape.heads,
    { ...kernel.args, ...cost },
    () => /* wgsl */ `
    ${kernel.source()}
    // LANES threads share a value's dimensions, so THREADS / LANES values are read at once.
    const LANES = ${lanes}u;
    var<workgroup> query: array<vec4f, FOURS>;
    var<workgroup> scores: array<f32, THREADS>;
    var<workgroup> rows: array<u32, THREADS>;
    var<workgroup> partial: array<vec4f, THREADS>;

    // The sum over the threads of this lane.
    fn acrossTeams(value: vec4f, thread: u32) -> vec4f {
      workgroupBarrier();
      partial[thread] = value;
      workgroupBarrier();
      var sum = vec4f();
      for (var other = thread % LANES; other < THREADS; other += LANES) { sum += partial[other]; }
      return sum;
    }

    fn run(group: u32, thread: u32) {
      let token = group / u.heads;
      let head = group % u.heads;
      let kvHead = head / u.group;
      let lane = thread % LANES;
      let count = ${slots ? 'slots(token, 0u)' : 'ranges(token, 1u) - ranges(token, 0u)'};
      for (var four = thread; four < FOURS; four += THREADS) { query[four] = get_q(token, head, four); }
      ${eachSum((sum) => `var ${sum} = vec4f();`)}
      var highest = ${LOWEST};
      var total = 0.0;
      for (var first = 0u; first < count; first += THREADS) {
        workgroupBarrier();
        // Threads past the end repeat the last key, which leaves the highest score as it is.
        let j = min(first + thread, count - 1u);
        let row = ${slots ? 'slots(token, 1u + j)' : 'ranges(token, 0u) + j'};
        var products = vec4f();
        for (var four = 0u; four < FOURS; four++) { products += query[four] * get_kv(row, kvHead, four); }
        scores[thread] = scoreOf(dot(products, vec4f(1.0)), head, j + 1u - count);
        rows[thread] = row;
        workgroupBarrier();

        // The online softmax: what has been summed so far is brought to the new highest score.
        var raised = highest;
        for (var key = 0u; key < THREADS; key++) { raised = max(raised, scores[key]); }
        let correction = exp(max(highest - raised, -80.0));
        highest = raised;
        total *= correction;
        ${eachSum((sum) => `${sum} *= correction;`)}
        for (var key = thread / LANES; key < min(THREADS, count - first); key += THREADS / LANES) {
          let weight = exp(scores[key] - highest);
          total += weight;
          ${eachSum((sum, four) => `${sum} += weight * get_kv(rows[key], u.kvHeads + kvHead, ${four});`)}
        }
      }
      total = acrossTeams(vec4f(total), thread).x;
      ${eachSum((sum) => `${sum} = acrossTeams(${sum}, thread);`)}
      if (thread < LANES) { ${eachSum((sum, four) => `put_out(token, head, ${four}, ${sum} / total);`)} }
      ${when(stats !== undefined, 'if (thread == 0u) { set_stats(token, head, highest + log(total)); }')}
    }`,
  );
}

export function attendCachedGpu(args: CachedAttention): void {
  attendEachQuery(args, { slots: args.slots }, args.slots.columns - 1);
}
