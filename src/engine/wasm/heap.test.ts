import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../testing/sources';
import { OutOfMemoryError } from '../device';
import { Heap, HEAP_BYTES } from './heap';

test('blocks never overlap, and all their room comes back', () => {
  const heap = new Heap(false);
  const first = heap.acquire(1);
  heap.release(first);
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(2 ** 23), fc.option(fc.nat(), { freq: 2 })), { size: 'medium' }),
      (steps) => {
        const live = [];
        for (const [bytes, released] of steps) {
          const block = heap.acquire(bytes);
          expect(block.end - block.start).toBeGreaterThanOrEqual(bytes);
          expect(block.end).toBeLessThan(heap.memory.buffer.byteLength);
          expect(live.filter(({ start, end }) => start < block.end && block.start < end)).toEqual(
            [],
          );
          live.push(block);
          if (released !== null) heap.release(live.splice(released % live.length, 1)[0]);
        }
        for (const block of live) heap.release(block);
        const large = heap.acquire(2 ** 28);
        expect(large.start).toBe(first.start);
        heap.release(large);
      },
    ),
    SEEDED,
  );
});

test('more than the heap can hold is an error that training can recover from', () => {
  expect(() => new Heap(false).acquire(HEAP_BYTES)).toThrow(OutOfMemoryError);
});
