// A test for each arm and seed of an experiment, or for each point of a sweep: EXPERIMENT=quickstart SEEDS=1,2,3.
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expect, test } from 'playwright/test';
import { modelPathOf } from '../../src/cli/modelFolders';
import { isPreset, resolveExperiment, scheduleOf } from '../../src/training/experiment/resolve';
import { expandSweep, isSweep } from '../../src/training/experiment/sweep';
import { metricsTable } from '../../src/training/report/tables';
import { here, lab, readJson, writeFiles } from '../support/cli';
import { attachTable, listed } from './rows';

const what = process.env.EXPERIMENT ?? 'quickstart';
const experiment = resolveExperiment(
  isPreset(what) ? what : JSON.parse(readFileSync(what, 'utf8')),
);

/** Each test has a folder of its own, so the experiment's paths must not be relative. */
function withFullPaths(written) {
  const fullPath = (path) => resolve(dirname(what), path);
  const text = JSON.stringify(written, (key, value) => {
    if (key === 'paths') return value.map(fullPath);
    if (!['pretrained', 'model', 'examples'].includes(key)) return value;
    const found = (name) => (typeof name === 'string' && modelPathOf(name, dirname(what))) || name;
    return Array.isArray(value) ? value.map(found) : found(value);
  });
  return JSON.parse(text);
}

const needs = (arm) =>
  [
    arm.encoder,
    ...[arm, ...scheduleOf(experiment, arm)].flatMap(({ examples }) => examples),
  ].flatMap(ancestors);

function ancestors(name) {
  const encoder = experiment.encoders.find((candidate) => candidate.name === name);
  return encoder ? [...ancestors(encoder.from), encoder] : [];
}

for (const point of isSweep(experiment) ? expandSweep(experiment) : []) {
  test(point.name, async () => {
    writeFiles({ 'experiment.json': withFullPaths(point) });
    await lab('run', 'experiment.json', '--out', 'out');
    await test.info().attach('sweep point', {
      body: readFileSync(here('out/report.json')),
      contentType: 'application/json',
    });
    expect(readJson('out/report.json').arms[0].validation).toBeDefined();
  });
}

for (const seed of isSweep(experiment) ? [] : listed('SEEDS', ['1', '2', '3'])) {
  for (const arm of experiment.arms) {
    test(`${arm.name}, seed ${seed}`, async () => {
      writeFiles({
        'experiment.json': withFullPaths({
          ...experiment,
          repeats: 1,
          arms: [arm],
          encoders: experiment.encoders.filter((encoder) => needs(arm).includes(encoder)),
        }),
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
