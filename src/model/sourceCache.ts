// What a decoder attends to while it writes: the encoder's output for the sources in hand, and each
// layer's keys and values for it. They are made once, and shared by a source's beams.
import {
  allocateLasting,
  release,
  retain,
  sliceRows,
  upload,
  type Matrix,
  type Span,
} from '../engine/matrix';
import { attentionLayout, type Layout, type Segment } from '../engine/ops/attention/layout';
import { gatherInto } from '../engine/ops/copyRows';
import { copyInto, rowNumbers } from '../engine/ops/rows';
import { pack, type Tokens } from './packing';

interface Source {
  tokens: Tokens;
  span: Span;
}

export class SourceCache {
  /** Each has a row for every source token. */
  matrices: Matrix[] = [];
  private ids: Matrix[] = [];
  /** Each sequence's source. Beams share one. */
  private sources: Source[] = [];

  select(parents: readonly number[]): void {
    this.sources = parents.map((parent) => this.sources[parent]);
  }

  /** `matrices` have the rows of the packed prompts. Sources that no sequence has any longer are dropped. */
  add(prompts: readonly Tokens[], matrices: readonly Matrix[]): void {
    const kept = [...new Set(this.sources)];
    const keptRows = kept.flatMap(({ span }) =>
      [...rowNumbers(span.length)].map((i) => span.start + i),
    );
    const { ids, spans } = pack([...kept.map(({ tokens }) => tokens), ...prompts]);
    kept.forEach((source, i) => (source.span = spans[i]));
    this.sources.push(...prompts.map((tokens, i) => ({ tokens, span: spans[kept.length + i] })));

    const rows = kept.length > 0 ? upload(Int32Array.from(keptRows)) : undefined;
    const joined = matrices.map((fresh, i) => {
      if (!rows) return retain(fresh);
      const all = allocateLasting(ids.length, fresh.columns);
      gatherInto(this.matrices[i], rows, all);
      copyInto(fresh, sliceRows(all, { start: rows.rows, length: fresh.rows }));
      return all;
    });
    this.dispose();
    this.matrices = joined;
    this.ids = [retain(upload(ids))];
  }

  /** For one query of each sequence. */
  step(): { sourceIds: Matrix; layout: Layout } {
    const segments: Segment[] = [];
    this.sources.forEach(({ span: keys }, row) => {
      const last = segments.at(-1);
      if (last?.keys === keys) last.queries = { ...last.queries, length: last.queries.length + 1 };
      else segments.push({ queries: { start: row, length: 1 }, keys });
    });
    return { sourceIds: this.ids[0], layout: attentionLayout(segments) };
  }

  dispose(): void {
    [...this.matrices.splice(0), ...this.ids.splice(0)].forEach(release);
  }
}
