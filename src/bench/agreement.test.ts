import { describe, expect, test } from 'vitest';
import { compareChecks, compareTexts, sharedText } from './agreement';

describe('losses', () => {
  // The micro model's first two steps on WASM, in the lab and in jax-js.
  const lab = [6.429987829, 6.420613632];
  const jax = [6.429986, 6.420611382];

  test('a peer that learns the same agrees', () => {
    expect(compareChecks(jax, lab)).toBeUndefined();
  });

  test.each([
    ['never learns', [jax[0], jax[0]]],
    ['learns half as fast', [jax[0], (jax[0] + jax[1]) / 2]],
    ['climbs the gradient', [jax[0], 2 * jax[0] - jax[1]]],
    ['starts from another loss', jax.map((loss) => loss + 0.1)],
    ['overflows', [jax[0], NaN]],
  ])('a peer that %s does not', (_, peer) => {
    expect(compareChecks(peer, lab)).toMatch(/differ from the lab's/);
  });

  test('a search must give the same score twice', () => {
    expect(compareChecks([-2.001, -2.001], [-2, -2])).toBeUndefined();
    expect(compareChecks([-2, -2.001], [-2, -2])).toBeDefined();
  });
});

describe('texts', () => {
  const lab = ['Add two numbers.', 'Close the files.'];

  test('an output counts up to its first difference', () => {
    expect(sharedText(['Add two numbers.', 'Close thy files.'], lab)).toBe((16 + 8) / 32);
  });

  test('a writer may part from the lab late in an output', () => {
    expect(compareTexts(['Add two numbers.', 'Close the socket'], lab)).toBeUndefined();
  });

  test.each([
    ['other text', ['Sum two numbers.', 'Shut the files.']],
    ['a token of each output', ['Add', 'Close']],
    ['nothing', []],
  ])('a writer of %s does not agree', (_, peer) => {
    expect(compareTexts(peer, lab)).toMatch(/wrote only \d+%/);
  });
});
