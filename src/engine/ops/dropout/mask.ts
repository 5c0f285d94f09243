// Dropout masks are never stored: each decision is a hash of a seed, a row and a column, and is the
// same on both backends and in both directions.

export interface DropoutMask {
  seed: number;
  /** A value is dropped when its 32-bit hash is below this. */
  threshold: number;
  /** What the kept values are multiplied by. */
  keepScale: number;
}

export function dropoutMask(rate: number, seed: number): DropoutMask {
  return { seed, threshold: Math.floor(rate * 2 ** 32), keepScale: 1 / (1 - rate) };
}

interface Scalars<Ints, Floats> {
  ints?: Ints;
  floats?: Floats;
  variant?: readonly (string | number | boolean)[];
}

/** Adds what a kernel of either backend needs to apply a mask. */
export function maskArguments<Args, Ints, Floats>(
  mask: DropoutMask | undefined,
  args: Args & Scalars<Ints, Floats>,
) {
  return {
    ...args,
    ints: { ...(args.ints as Ints), seed: mask?.seed ?? 0, threshold: mask?.threshold ?? 0 },
    floats: { ...(args.floats as Floats), keepScale: mask?.keepScale ?? 1 },
    variant: [...(args.variant ?? []), mask !== undefined],
  } as Omit<Args, 'ints' | 'floats'> & {
    ints: Ints & Record<'seed' | 'threshold', number>;
    floats: Floats & { keepScale: number };
  };
}
