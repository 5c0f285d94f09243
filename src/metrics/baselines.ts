// What can be had without a model. A score means little unless it beats these.
import type { Pair } from '../data/pairs';
import { identifierWords } from '../data/text';
import { TfIdfIndex } from '../data/tfidf';

/** `get_user_name` becomes "get user name ." */
export function nameBaseline({ name }: Pick<Pair, 'name'>): string {
  return `${identifierWords(name.slice(name.lastIndexOf('.') + 1)).join(' ')} .`;
}

/** The summary of the training function whose words are most like each test function's. */
export function nearestBaseline(train: readonly Pair[], test: readonly Pair[]): string[] {
  const index = new TfIdfIndex(train.map(({ code }) => code));
  return test.map(({ code }) => train[index.search(code, 1).at(0) ?? 0].summary);
}
