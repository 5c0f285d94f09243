// Times one subject of the comparison on one job. Only that subject's library is loaded.
import '../../../workers/setup';
import { expose } from 'comlink';
import { timeTraining, timeWriter } from '../../../src/bench/comparison/measure';
import { describeMachine } from '../../../src/bench/machine';
import { measure } from '../../../src/bench/measure';
import { findAdapter } from '../../../src/engine/chooseBackend';

const lab = () => import('../../../src/bench/comparison/lab');
const WRITERS = {
  lab,
  wllama: () => import('../../../src/bench/comparison/wllama'),
  'transformers.js': () => import('../../../src/bench/comparison/transformersJs'),
};

expose({
  measure,
  machine: async () => describeMachine(await findAdapter()),
  async write(subject, job, seconds, variant) {
    const { openWriter } = await WRITERS[subject]();
    return timeWriter(await openWriter(job, variant), job, seconds);
  },
  async trainLora(job, seconds) {
    const { prepareLora } = await lab();
    return timeTraining(await prepareLora(job), seconds);
  },
  async trainLlama(backend, seconds) {
    const { prepareLlama } = await lab();
    return timeTraining(await prepareLlama(backend), seconds);
  },
  async trainWebgpuLlm(mixed, seconds) {
    const { prepare } = await import('../../../src/bench/comparison/webgpuLlm');
    return timeTraining(await prepare(mixed), seconds);
  },
});
