// The commands that need no browser, with Dawn and with the hub's own library.
import { expect, test } from 'playwright/test';
import { here, lab, MAIN, succeed, writeFiles } from '../support/cli';
import { PROJECT } from '../support/micro';

test('through Dawn, a model scores as it does on the CPU', async () => {
  writeFiles(PROJECT, 'project');
  const on = async (backend) =>
    JSON.parse(await lab('evaluate', 'project', '--sample', '4', '--json', '--backend', backend));
  const [gpu, cpu] = [await on('webgpu'), await on('wasm')];
  expect([gpu.backend, gpu.metrics]).toEqual(['webgpu', cpu.metrics]);
});

test('Transformers loads a model from the cache that the lab filled', async () => {
  const model = 'HuggingFaceTB/SmolLM2-135M-Instruct';
  const env = { HF_HOME: here('home') };
  writeFiles({ 'a.py': 'def add(a, b):\n    return a + b\n' });
  const suggest = (more) =>
    succeed(process.execPath, [MAIN, 'suggest', 'a.py', '--all', '--model', model], {
      env: { ...env, ...more },
    });
  const patch = await suggest();
  expect(await suggest({ HF_HUB_OFFLINE: '1', HF_ENDPOINT: 'none' })).toBe(patch);
  const script = `from transformers import AutoModel; print(AutoModel.from_pretrained("${model}").config.model_type)`;
  expect(
    await succeed(process.env.PYTHON, ['-c', script], { env: { ...env, HF_HUB_OFFLINE: '1' } }),
  ).toBe('llama\n');
});
