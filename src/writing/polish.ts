// Puts a model's words in the form that PEP 257 and linters ask for.
import { inImperative, isCommand } from '../data/imperative';
import type { Descriptions } from '../python/places';
import { summaryRoom } from '../python/styles';
import { withoutAside } from '../python/wrap';
import type { Draft } from './drafting';
import { placesIn, type Gap } from './gaps';

export const NOT_IMPERATIVE = 'a summary that is not in the imperative';
export const TOO_LONG = 'a summary that is too long for its line';

const SELF_REFERENCE =
  /^this (?:function|method|class|module|file|package)? ?(?:is used to |is |will )?|^(?:an? )?(?:(?:helper|utility|convenience|internal) )?(?:function|method|helper|utility) (?:used )?(?:to|that|which) |^used to /i;
const FILLER = /(?<=\bthe )(?:given|specified|provided) /g;
const RETURNING = /^(?:Return|Get) (?=(?:the|an?|whether) )/;

function asSentence(text: string): string {
  const plain = text.replace(/\s+/g, ' ').trim();
  // A name such as `user_id` keeps its case.
  const capitalised = plain.replace(
    /^[a-z][a-z']*(?![\w(]|\.\w)/,
    (word) => word[0].toUpperCase() + word.slice(1),
  );
  return capitalised && capitalised.replace(/[ ,;:!?]*\.?$/, '.');
}

/** Undefined for one that cannot be made a command. */
function summaryFor(
  { name, scope, signature, isProperty, layout }: Gap,
  text: string,
): string | undefined {
  const own = name.replace(/.*\./, '');
  const sentence = asSentence(text.replace(SELF_REFERENCE, '').replaceAll(`${own}()`, own));
  if (scope) return sentence;
  const command = inImperative(sentence);
  if (isProperty) {
    const getting = command.replace(/^Get (?:or|and) sets? /, 'Get ');
    // Google's guide describes a property as it would an attribute.
    return layout.style === 'google' ? asSentence(getting.replace(RETURNING, '')) : getting;
  }
  if (isCommand(command)) return command;
  const verb = signature.yields ? 'Yield' : signature.returns && 'Return';
  if (!verb || !/^(The|An?|All|Whether|True) /.test(command)) return undefined;
  return `${verb} ${command.replace(/^(?!True)./, (letter) => letter.toLowerCase())}`;
}

/** Undefined for one that cannot be shortened and stay true. */
function fitted(gap: Gap, summary: string): string | undefined {
  const hasSections = !gap.summaryOnly && placesIn(gap).length > 0;
  // The quotes may need an `r` before them.
  const room = summaryRoom(gap.layout, gap.indent, hasSections) - 1;
  if (summary.length <= room) return summary;
  const terse = summary.replace(FILLER, '');
  return terse.length <= room ? terse : withoutAside(summary, room);
}

export function polished(gap: Gap, draft: Draft): Draft {
  const descriptions: Descriptions = Object.fromEntries(
    Object.entries(draft.descriptions).map(([key, text = '']) => [key, asSentence(text)]),
  );
  // A stale docstring keeps its summary, so the model's does not matter.
  if (gap.stale)
    return {
      text: gap.stale.docstring.split('\n', 1)[0],
      confidence: draft.confidence,
      descriptions,
    };
  const command = summaryFor(gap, draft.text);
  const summary = command ?? asSentence(draft.text);
  const line = fitted(gap, summary);
  const fault = !command ? NOT_IMPERATIVE : !line ? TOO_LONG : undefined;
  return { ...draft, text: line ?? summary, descriptions, withheld: draft.withheld ?? fault };
}
