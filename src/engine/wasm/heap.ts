// A best-fit allocator over WebAssembly memory, which threads can share.
import { OutOfMemoryError } from '../device';

const PAGE_BYTES = 2 ** 16;
export const HEAP_BYTES = 2 ** 32;
/** A cache line, so that threads that write to different tensors never share one. */
const ALIGNMENT = 64;
/** Kernels read whole vectors and tiles, and so a little past either end of a tensor. */
const MARGIN_BYTES = 2 ** 20;
const GROWTH_BYTES = 2 ** 24;

export interface Block {
  start: number;
  end: number;
}

const roundUp = (bytes: number, step: number) => Math.ceil(bytes / step) * step;

export class Heap {
  readonly memory: WebAssembly.Memory;
  /** In order of address, and none touches the next. */
  private readonly gaps: Block[] = [{ start: MARGIN_BYTES, end: HEAP_BYTES - MARGIN_BYTES }];

  constructor(shared: boolean) {
    this.memory = new WebAssembly.Memory({
      initial: GROWTH_BYTES / PAGE_BYTES,
      maximum: HEAP_BYTES / PAGE_BYTES,
      shared,
    });
  }

  acquire(bytes: number): Block {
    const size = roundUp(Math.max(bytes, 1), ALIGNMENT);
    let best: Block | undefined;
    for (const gap of this.gaps) {
      const room = gap.end - gap.start;
      if (room >= size && (!best || room < best.end - best.start)) best = gap;
    }
    if (!best) throw new OutOfMemoryError('WASM ran out of its 4 GiB of memory.');
    const block = { start: best.start, end: best.start + size };
    this.growTo(block.end + MARGIN_BYTES);
    best.start = block.end;
    if (best.start === best.end) this.gaps.splice(this.gaps.indexOf(best), 1);
    return block;
  }

  release({ start, end }: Block): void {
    const { gaps } = this;
    let at = gaps.findLastIndex((gap) => gap.start < start) + 1;
    const merged = { start, end };
    if (gaps.at(at)?.start === end) merged.end = gaps.splice(at, 1)[0].end;
    if (at > 0 && gaps[at - 1].end === start) merged.start = gaps.splice(--at, 1)[0].start;
    gaps.splice(at, 0, merged);
  }

  private growTo(bytes: number): void {
    const lacking = roundUp(bytes, GROWTH_BYTES) - this.memory.buffer.byteLength;
    try {
      if (lacking > 0) this.memory.grow(lacking / PAGE_BYTES);
    } catch (cause) {
      throw new OutOfMemoryError('WASM was refused more memory.', { cause });
    }
  }
}
