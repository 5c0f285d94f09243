import { sliceRows, upload } from '../../matrix';
import { bindableSpans } from '../../webgpu/bindings';
import { eachElement, when } from '../../webgpu/shapes';
import type { Lookup } from './types';

export function lookUpGpu({ ids, words, added, out }: Lookup): void {
  const read = {
    ids,
    positionIds: added && upload(added.positionIds),
    positions: added?.positions,
    kind: added?.type,
  };
  for (const span of bindableSpans(words)) {
    const args = {
      read: { ...read, words: sliceRows(words, span) },
      write: { out },
      ints: { ...span },
      bytes: 8 * out.rows * out.columns,
    };
    eachElement(
      'embed',
      out,
      args,
      (has) => /* wgsl */ `
      fn each(row: u32, c: u32) {
        // An id below the span wraps round, and so fails the test too.
        let word = ids(row, 0u) - u.start;
        if (word < u.length) { set_out(row, c, words(word, c) ${when(has('positions'), '+ kind(0u, c) + positions(positionIds(row, 0u), c)')}); }
      }`,
    );
  }
}
