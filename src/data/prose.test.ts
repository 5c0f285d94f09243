import { expect, test } from 'vitest';
import { proseFault } from './prose';
import { wellWritten } from './wellWritten';

const CODE = 'def to_data_frame(self, user_ids):\n    return os.path.join(self.root, user_ids)';

test.each([
  'Convert the rows of user_ids to DataFrames.',
  'Return the result of `os.path.join()`, or None.',
  'The file to write to.',
  'Parse a JSON reply (if any), e.g. from the server.',
])('%j is sound', (text) => expect(proseFault(text, CODE)).toBeUndefined());

test.each([
  ['Return the the rows.', 'a runaway repeat'],
  ['Get a list of a list of rows.', 'a runaway repeat'],
  ['Return rowrowrow.', 'a runaway repeat'],
  ['Convert the rows to a.', 'an unfinished sentence'],
  ['Convert the rows (if any.', 'an unfinished sentence'],
  ['Args:', 'an unfinished sentence'],
  ['', 'an unfinished sentence'],
  ['docstring for to_data_frame', 'a placeholder'],
  ['Look up the user_name.', 'a name that is not in the code'],
  ['Wrap it in a SparseMatrix.', 'a name that is not in the code'],
  ['Call os.path.exists on it.', 'a name that is not in the code'],
  ['The same as `flush`.', 'a name that is not in the code'],
])('%j has %s', (text, fault) => expect(proseFault(text, CODE)).toBe(fault));

const learned = (summary, descriptions) => wellWritten({ code: CODE, summary, descriptions });

test('a docstring is learned as plain first sentences, in the imperative, and without its defaults', () => {
  const descriptions = {
    'parameter user_ids': 'whose rows to take, by default all. More.',
    'parameter other': 'See :func:`load`.',
    returns: 'A :class:`~pandas.DataFrame` of rows',
  };
  expect(learned('Copies the ``user_ids`` to a table. It is slow.', descriptions)).toEqual({
    code: CODE,
    summary: 'Copy the user_ids to a table.',
    descriptions: { 'parameter user_ids': 'Whose rows to take.', returns: 'A DataFrame of rows.' },
  });
});

test.each([
  'TODO write this.',
  'This function does it.',
  'Convert.',
  'Feed the RowCache with rows.',
])('%j is not learned from', (summary) => expect(learned(summary)).toBeUndefined());
