// The arithmetic of charts.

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

export interface Series {
  name: string;
  colour: string;
  points: [number, number][];
  /** By default a solid line. Bars stand from each point to the next. */
  mark?: 'faint' | 'dots' | 'bars';
}

export function scaleOf(
  values: readonly number[],
  from: number,
  to: number,
): { at: (value: number) => number; ticks: number[] } {
  // A flat line is shown against zero.
  const flat = values.every((value) => value === values[0]);
  const low = values.reduce((a, b) => Math.min(a, b), flat ? 0 : Infinity);
  const span = values.reduce((a, b) => Math.max(a, b), -Infinity) - low || 1;
  if (!Number.isFinite(span + low)) return { at: () => from, ticks: [] };
  const power = 10 ** Math.floor(Math.log10(span / 5));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= span / 5) ?? 10);
  const first = Math.ceil(low / step);
  return {
    at: (value) => from + ((value - low) / span) * (to - from),
    ticks: Array.from({ length: Math.floor((low + span) / step) - first + 1 }, (_, index) =>
      Number(((first + index) * step).toPrecision(6)),
    ),
  };
}

/** Values past `most` fall in the last bin. */
export function histogram(values: readonly number[], most: number, bins = 32): Series['points'] {
  const counts = new Array<number>(bins + 1).fill(0);
  for (const value of values)
    counts[Math.max(0, Math.min(bins - 1, Math.floor((value / most) * bins)))]++;
  return counts.map((count, bin) => [(bin * most) / bins, count]);
}
