import { expect, test } from 'vitest';
import { drawMeans, intervals } from './bootstrap';

const system = (...bySeed) => ({ rougeL: drawMeans(bySeed.map((value) => Array(50).fill(value))) });

test("with rows that agree, an interval over seeds is Student's paired one", () => {
  // The differences are 1, 2 and 6: a mean of 3, and t(0.975, 2) times their standard error is 6.57.
  const { value, low, high } = intervals(system(11, 22, 36), system(10, 20, 30)).rougeL;
  expect(value).toBeCloseTo(3);
  expect((high - low) / 2 / 6.57).toBeCloseTo(1, 0);
  expect(low).toBeLessThan(0);
});

test('a difference that every seed shows stays clear of zero', () => {
  expect(intervals(system(11, 21.1, 30.9), system(10, 20, 30)).rougeL.low).toBeGreaterThan(0.5);
});
