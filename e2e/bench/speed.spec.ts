// A test for each case of `bench`. The subjects of a case always share a machine.
import { test } from 'playwright/test';
import { nameOf } from '../../src/bench/cases';
import { benchTable, casesOf } from '../../src/bench/results';
import { lab } from '../support/cli';
import { attachTable, expectComparison, listed } from './rows';

for (const bench of casesOf({ sizes: listed('SIZES'), backends: listed('BACKENDS') })) {
  test(nameOf(bench), async () => {
    const report = JSON.parse(
      await lab(
        'bench',
        '--json',
        '--backend',
        bench.backend,
        '--size',
        bench.size,
        '--task',
        bench.task,
        '--precision',
        process.env.PRECISION ?? 'auto',
      ),
    );
    await attachTable(benchTable(report));
    expectComparison(report);
  });
}
