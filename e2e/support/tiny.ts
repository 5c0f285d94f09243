// The tiny pretrained models of each family, on a local hub or on disk, and an experiment that adapts them.
import { readFileSync } from 'node:fs';
import { mockHub } from '../../src/data/hub/testing/mockHub';
import { MICRO } from './micro';

export const COMMIT = '0123456789abcdef0123456789abcdef01234567';

export const tinyRecord = (name) =>
  JSON.parse(readFileSync(`src/model/fixtures/families/${name}.json`, 'utf8'));

export const decoded = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, base64]) => [name, Buffer.from(base64, 'base64')]),
  );

/** Serves the model as `tiny/NAME`. Its files are at a commit only, so the lab has to ask for that. */
export function tinyHub(name) {
  const files = Object.entries(decoded(tinyRecord(name).files)).map(([file, bytes]) => [
    `tiny/${name}/resolve/${COMMIT}/${file}`,
    bytes,
  ]);
  const revisions = ['main', COMMIT].map((revision) => [
    `api/models/tiny/${name}/revision/${revision}`,
    JSON.stringify({ sha: COMMIT }),
  ]);
  return mockHub(Object.fromEntries([...files, ...revisions]));
}

export const adapting = (pretrained, { epochs = 1, lora = { rank: 2, dropout: 0.1 } } = {}) => ({
  ...MICRO,
  preset: 'pretrained',
  data: { ...MICRO.data, sourceTokens: 48, targetTokens: 16 },
  model: { pretrained, lora },
  schedule: MICRO.schedule.map((phase) => ({
    ...phase,
    epochs: phase.epochs * epochs,
    contrastiveWeight: phase.name === 'Phase 1' ? 0.1 : 0,
  })),
});
