import { expect, test } from 'playwright/test';

/** Attaches rows to the running test, for table.ts to join with those of every other test and shard. */
export const attachTable = (table) =>
  test.info().attach('table', { body: JSON.stringify(table), contentType: 'application/json' });

/** A list from the environment, such as SEEDS=1,2,3. */
export const listed = (name, usual) => process.env[name]?.split(',') ?? usual;

/** A case compares nothing unless the lab and a peer finished it. */
export function expectComparison({ results, notFinished }) {
  const reasons = notFinished.map(({ subject, reason }) => `${subject}: ${reason}`).join('\n');
  const subjects = results.map(({ subject }) => subject);
  expect(subjects, reasons).toContain('lab');
  expect(subjects, reasons).not.toEqual(['lab']);
}
