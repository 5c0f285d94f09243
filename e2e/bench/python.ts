// The comparison's Python: the one that PYTHON names, with what requirements.txt lists.
import { createWriteStream, rmSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { CLIP, LEARNING_RATE, SEED } from '../../src/bench/cases';
import { writeSafetensors } from '../../src/model/files/safetensors';
import { buildModel } from '../../src/model/spec';
import { execute, here, writeFiles } from '../support/cli';

export async function python(...args) {
  const { code, stdout, stderr } = await execute(process.env.PYTHON ?? 'python3', args, {
    cwd: '.',
  });
  if (code !== 0) throw new Error(stderr.trim().split('\n').at(-1));
  return stdout;
}

/** All that trains in the lab's model, at the values that it starts from. */
function startingTensors(spec) {
  const { parameters } = buildModel(spec);
  const names = parameters.unfrozen.flatMap((parameter) => parameter.names);
  let latest;
  function valuesOf(name) {
    if (latest?.name !== name) latest = { name, values: parameters.startingValues(SEED, name) };
    return latest.values;
  }
  return new Map(
    names.map((name) => [
      name,
      {
        shape: parameters.shapeOf(name),
        read: async ({ start, length }) => valuesOf(name).subarray(start, start + length),
      },
    ]),
  );
}

/** `job` has the rest of what e2e/reference/speed.py reads. */
export async function timePyTorch(spec, job) {
  const weights = here('weights.safetensors');
  try {
    await pipeline(writeSafetensors(startingTensors(spec)), createWriteStream(weights));
    writeFiles({ 'job.json': { learningRate: LEARNING_RATE, ...job, weights, clip: CLIP } });
    return JSON.parse(await python('e2e/reference/speed.py', 'training', here('job.json')));
  } finally {
    rmSync(weights, { force: true });
  }
}
