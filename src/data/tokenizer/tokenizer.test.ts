import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { RobertaTokenizer } from '../../model/roberta/tokenizer';
import { SEEDED } from '../../testing/sources';
import { learnVocabulary } from './learn';

const vocabulary = learnVocabulary([' get user name get user get'], 300);
const tokenizer = new RobertaTokenizer(vocabulary, true);

test('the commonest pair is merged first, and a pair that occurs once never is', () => {
  expect(learnVocabulary(['abab', 'abab', 'abc', 'xy'], 300).merges).toEqual(['a b', 'ab ab']);
});

test('any text comes back from its tokens', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      expect(tokenizer.codec.spell(tokenizer.codec.encode(`x${text}`))).toBe(`x${text}`);
    }),
    SEEDED,
  );
});

test('split identifiers share their tokens with prose', () => {
  expect(tokenizer.encodeSource('getUser').slice(1)).toEqual(tokenizer.encodeTarget('Get user'));
  expect(tokenizer.decodeTarget(tokenizer.encodeTarget('Get user'))).toBe('Get user');
});

test('a cut source keeps its end token, and text that spells one is only text', () => {
  const ids = tokenizer.encodeSource('</s> a b c d e f', 6);
  expect([ids.length, ids[0], ids.indexOf(2)]).toEqual([6, 0, 5]);
});
