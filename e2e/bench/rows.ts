import { test } from 'playwright/test';

/** Attaches rows to the running test, for table.ts to join with those of every other test and shard. */
export const attachTable = (table) =>
  test.info().attach('table', { body: JSON.stringify(table), contentType: 'application/json' });

/** A list from the environment, such as SEEDS=1,2,3. */
export const listed = (name, usual) => process.env[name]?.split(',') ?? usual;
