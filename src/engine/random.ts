// Seeded randomness. Every stream is named by its purpose, so none depends on another's use.

/** Chris Wellons's lowbias32 integer hash (public domain). ops/dropout has it as kernels. */
export function hash32(value: number): number {
  let x = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  x = Math.imul(x ^ (x >>> 15), 0x846ca68b);
  return (x ^ (x >>> 16)) >>> 0;
}

export function deriveSeed(...parts: (number | string)[]): number {
  let seed = 0x9e3779b9;
  for (const part of parts) {
    if (typeof part === 'number') seed = hash32(hash32(seed) + part);
    else for (let i = 0; i < part.length; i++) seed = hash32(hash32(seed) + part.charCodeAt(i));
  }
  return seed;
}

export class Random {
  private readonly seed: number;
  private drawn = 0;

  constructor(...purpose: (number | string)[]) {
    this.seed = deriveSeed(...purpose);
  }

  /** In (0, 1). */
  uniform(): number {
    return (hash32(hash32(this.drawn++) ^ this.seed) + 0.5) / 2 ** 32;
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  below(limit: number): number {
    return Math.floor(this.uniform() * limit);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }
}
