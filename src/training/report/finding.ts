// What a run found, in a sentence.
import type { Interval } from '../../metrics/bootstrap';
import type { Report } from './report';

type Differences = Report['differences'];

/** Each later arm against the first, or a lone arm against the function's name. */
export function mainDifferences({ differences, arms }: Report): Differences {
  const ofArms = differences.filter(({ versus }) => versus === arms[0].name);
  return ofArms.length > 0 ? ofArms : differences;
}

function verdictOf({ low, high }: Interval): 'higher' | 'lower' | 'level' {
  if (low > 0) return 'higher';
  return high < 0 ? 'lower' : 'level';
}

const list = (items: string[]) => new Intl.ListFormat('en-GB').format(items);

export function findingOf(differences: Differences, testRows: number): string {
  const compared = differences.flatMap(({ name, versus, intervals: { rougeL } }) =>
    rougeL ? { name, versus, gap: Math.abs(rougeL.value), verdict: verdictOf(rougeL) } : [],
  );
  const opening = `In ROUGE-L on ${testRows.toLocaleString('en')} test functions`;
  const groups = Map.groupBy(compared, ({ verdict, versus }) => `${verdict} ${versus}`);
  if (groups.size > 1 && compared.every(({ verdict }) => verdict === 'level'))
    return `${opening}, no arm can be told from its counterpart.`;
  const clauses = Array.from(groups.values(), (group) => {
    const [{ verdict, versus }] = group;
    const names = list(group.map(({ name }) => name));
    if (verdict === 'level') return `${names} cannot be told from ${versus}`;
    const gaps = list(group.map(({ gap }) => gap.toFixed(3)));
    return `${names} ${group.length > 1 ? 'score' : 'scores'} ${verdict} than ${versus}, by ${gaps}`;
  });
  return `${opening}, ${clauses.join('; ')}.`;
}
