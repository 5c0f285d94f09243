// The places in a docstring's sections that each take a description.
import type { Signature } from './signature';

export interface Place {
  kind: 'parameter' | 'returns' | 'yields' | 'raises';
  /** Of the parameter or the exception, as the code writes it. Empty for the others. */
  name: string;
}

/** By `placeKey`. */
export type Descriptions = Partial<Record<string, string>>;

/** The same for `*args` and `args`, and for `errors.Timeout` and `Timeout`. */
export const placeKey = ({ kind, name }: Place): string =>
  `${kind} ${name.replace(/^.*[*.]/, '')}`.trim();

/** In the order of a docstring. */
export function placesOf({ parameters, returns, yields, raises }: Signature): Place[] {
  const places = parameters.map(({ name }): Place => ({ kind: 'parameter', name }));
  if (returns) places.push({ kind: 'returns', name: '' });
  if (yields) places.push({ kind: 'yields', name: '' });
  for (const name of raises) places.push({ kind: 'raises', name });
  return places;
}
