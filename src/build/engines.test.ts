import { subset } from 'semver';
import { expect, test } from 'vitest';
import lock from '../../package-lock.json';
import { engines } from '../../package.json';

test('every locked package runs on every version of Node that the lab claims', () => {
  const narrower = Object.entries(lock.packages).filter(
    ([, { engines: own, optional }]) => !optional && !subset(engines.node, own?.node ?? '*'),
  );
  expect(narrower.map(([name, own]) => `${name} ${own.engines.node}`)).toEqual([]);
});
