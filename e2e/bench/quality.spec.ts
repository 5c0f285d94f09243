// A test for each arm and seed of an experiment: EXPERIMENT=quickstart SEEDS=1,2,3.
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expect, test } from 'playwright/test';
import { isPreset, resolveExperiment } from '../../src/training/experiment/resolve';
import { metricsTable } from '../../src/training/report/tables';
import { lab, readJson, writeFiles } from '../support/cli';
import { attachTable, listed } from './rows';

const what = process.env.EXPERIMENT ?? 'quickstart';
const experiment = resolveExperiment(
  isPreset(what) ? what : JSON.parse(readFileSync(what, 'utf8')),
);
for (const { source } of [experiment.data, ...experiment.encoders]) {
  if (source?.paths) source.paths = source.paths.map((path) => resolve(dirname(what), path));
}

function ancestors(name) {
  const encoder = experiment.encoders.find((candidate) => candidate.name === name);
  return encoder ? [...ancestors(encoder.from), encoder] : [];
}

for (const seed of listed('SEEDS', ['1', '2', '3'])) {
  for (const arm of experiment.arms) {
    test(`${arm.name}, seed ${seed}`, async () => {
      writeFiles({
        'experiment.json': {
          ...experiment,
          repeats: 1,
          arms: [arm],
          encoders: ancestors(arm.encoder),
        },
      });
      await lab('run', 'experiment.json', '--out', 'out', '--seed', seed);
      const { arms, adapter } = readJson('out/report.json');
      await attachTable(
        metricsTable(
          `Quality of ${experiment.name}`,
          [{ ...arms[0], name: test.info().title }],
          `On ${adapter}.`,
        ),
      );
      expect(arms[0].finalLoss).toBeLessThanOrEqual(arms[0].initialLoss);
    });
  }
}
