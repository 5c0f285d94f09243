// What a chart is given.

/** Each has at least 3:1 contrast with both themes' cards. */
export const COLOURS = [
  '#4673e8',
  '#d9730d',
  '#1c9c63',
  '#c74fb5',
  '#1797b3',
  '#de4f4a',
  '#8d6be0',
  '#948a1c',
];
export const colourOf = (index: number): string => COLOURS[index % COLOURS.length];

export type Point = [number, number];

export interface Series {
  /** Series with the same name are hidden together. */
  name: string;
  /** Decides its colour, and a line's dashes and markers, so that lines which coincide can be told apart. */
  style: number;
  points: Point[];
  /**
   * By default a line with markers. A `faint` line has none, and may be smoothed. `bars` stand from each
   * point to the next. An `interval` has three points: its low end, its value and its high end.
   */
  mark?: 'faint' | 'dots' | 'bars' | 'interval';
}

export interface Axis {
  title: string;
  /** Names for the places 0, 1, 2 and so on, in place of numbers. */
  labels?: string[];
}

export interface Plot {
  title: string;
  x: Axis;
  y: Axis;
  series: Series[];
  /** Upright lines. */
  rules?: { at: number; label: string }[];
}

/** Values past `most` fall in the last bin. */
export function histogram(values: readonly number[], most: number, bins = 32): Point[] {
  const counts = new Array<number>(bins + 1).fill(0);
  for (const value of values)
    counts[Math.max(0, Math.min(bins - 1, Math.floor((value / most) * bins)))]++;
  return counts.map((count, bin) => [(bin * most) / bins, count]);
}

/** TensorBoard's smoothing: an exponential moving average, corrected for its start at zero. */
export function smoothed(points: readonly Point[], weight: number): Point[] {
  let average = 0;
  return points.map(([x, y], index) => {
    average = weight * average + (1 - weight) * y;
    return [x, average / (1 - weight ** (index + 1))];
  });
}
