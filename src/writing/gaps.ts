// A docstring that is missing or stale, with all that is needed to write it. It loads no engine and no parser.
import type { Framing } from '../conventions/conventions';
import type { Definition } from '../python/definitions';
import type { Subject } from '../python/functions';
import type { Layout } from '../python/layout';
import { mendDocstring, placesToWrite } from '../python/mend';
import { placesOf, type Place } from '../python/places';
import { NO_SIGNATURE, type Signature } from '../python/signature';
import type { Staleness } from '../python/stale';
import { composeDocstring, frameFits, type Wording } from '../python/styles';

export interface Gap extends Subject {
  path: string;
  /** Dotted. */
  name: string;
  line: number;
  signature: Signature;
  layout: Layout;
  /** In columns, of the docstring. */
  indent: number;
  isProperty?: boolean;
  /** Whether it gets no sections, unless a person writes them. */
  summaryOnly?: boolean;
  stale?: Staleness & { docstring: string };
}

/** A summary alone passes every linter, and sections that cannot be complete do not. */
function framePasses(
  signature: Signature,
  indent: number,
  { layout, strictness }: Framing,
): boolean {
  if (!strictness) return true;
  const { parameters, returns, yields, incomplete, returnsUntyped } = signature;
  const lacksResultType =
    returnsUntyped === true || [returns, yields].some((one) => one && !one.type);
  return (
    !(strictness.needsEveryRaise && incomplete) &&
    !(strictness.needsParameterTypes && parameters.some(({ type }) => !type)) &&
    !(strictness.needsResultType && lacksResultType) &&
    frameFits(signature, layout, indent)
  );
}

/** Undefined for a definition whose docstring is in order. Reviews of format 1 store none with a `site`. */
export function gapOf(path: string, definition: Definition, framing: Framing): Gap | undefined {
  const { name, line, code, context, scope, signature, staleness, docstring, site } = definition;
  const { indent = 4, traits = [] } = site ?? {};
  const shared = { path, name, line, code, context, scope, layout: framing.layout, indent };
  if (staleness && docstring)
    return { ...shared, signature: staleness.signature, stale: { ...staleness, docstring } };
  if (!signature) return undefined;
  const isProperty = traits.includes('property');
  const summaryOnly = isProperty || framing.summaryOnly || !framePasses(signature, indent, framing);
  return { ...shared, signature, isProperty, summaryOnly };
}

/** Those that a person can describe. */
export const placesIn = ({ stale, signature }: Gap): Place[] =>
  stale ? placesToWrite(stale) : placesOf(signature);

/** The docstring's value, with no margin. */
export function docstringFor(gap: Gap, wording: Wording): string {
  const { stale, layout, indent } = gap;
  const { descriptions = {} } = wording;
  if (stale) return mendDocstring(stale.docstring, stale, descriptions, layout, indent);
  const hasSections = !gap.summaryOnly || Object.values(descriptions).some(Boolean);
  return composeDocstring(wording, hasSections ? gap.signature : NO_SIGNATURE, layout, indent);
}
