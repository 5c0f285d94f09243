// Pretrained models and LoRA, through the page and the command line.
import { strFromU8, unzipSync } from 'fflate';
import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { expect } from 'playwright/test';
import { attempt, here, lab, linesOf, readJson, writeFiles } from '../support/cli';
import { PROJECT } from '../support/micro';
import {
  button,
  configure,
  downloaded,
  expectStatus,
  importProject,
  latestRun,
  openTab,
  outcomeOf,
  start,
  stored,
  test,
  trainingWorker,
} from '../support/page';
import { adapting, COMMIT, decoded, tinyHub, tinyRecord } from '../support/tiny';

for (const [name, backend] of [
  ['llama3', 'wasm'],
  ['qwen3', 'webgpu'],
  ['flan-t5', 'wasm'],
  ['codebert', 'wasm'],
]) {
  test(`${name} from the hub goes through every stage as an adapter on ${backend}, and reaches the playground and the map`, async ({
    page,
  }) => {
    const hub = await tinyHub(name);
    await configure(page, { hub: hub.url, backend });
    const source = await importProject(page);
    await start(page, adapting(`tiny/${name}`), source);
    await expectStatus(page, 'finished');
    hub.close();
    const { report, id } = await latestRun(page);
    expect(report.arms[0].finalLoss).toBeLessThan(report.arms[0].initialLoss);
    expect(report.lora.base).toMatchObject({ name: `tiny/${name}`, revision: COMMIT });
    await openTab(page, 'Try it');
    await expect(
      page.getByRole('region', { name: 'ED-Code-Code' }).getByText(/confident/),
    ).toBeVisible();
    await openTab(page, 'Export');

    const adapter = unzipSync(await downloaded(page, button(page, 'Adapter ED-Code-Code')));
    expect(JSON.parse(strFromU8(adapter['adapter_config.json']))).toMatchObject({
      base_model_name_or_path: `tiny/${name}`,
      revision: COMMIT,
      r: 2,
    });
    expect((await stored(page, 'stage')).filter(({ files }) => files['model.safetensors'])).toEqual(
      [],
    );

    await page.goto(`#/map?run=${id}&data=${source.dataset}`);
    await expect(page.getByRole('heading', { name: 'code-code', level: 2 })).toBeVisible();
  });
}

test('a stopped LoRA run moves to another browser, which fetches its base, and ends there as it does here', async ({
  page,
  browser,
}) => {
  const hub = await tinyHub('qwen2');
  const elsewhere = await browser.newPage();
  for (const one of [page, elsewhere]) await configure(one, { hub: hub.url });
  await start(page, adapting('tiny/qwen2', { epochs: 30 }), await importProject(page));
  await trainingWorker(page);
  await button(page, 'Stop').click();
  await expectStatus(page, 'stopped');
  const buffer = await downloaded(page, button(page, 'The whole run'));
  await button(page, 'Resume').click();
  await expectStatus(page, 'finished');

  await elsewhere.goto('#/storage');
  await elsewhere
    .getByLabel('Import an archive')
    .setInputFiles({ name: 'run.zip', mimeType: 'application/zip', buffer });
  await expect(elsewhere.getByRole('rowheader', { name: 'micro' })).toBeVisible();
  expect(await stored(elsewhere, 'model')).toEqual([]);
  await elsewhere.goto(`#/runs/${(await latestRun(elsewhere)).id}`);
  await button(elsewhere, 'Resume').click();
  await expectStatus(elsewhere, 'finished');
  expect(await outcomeOf(elsewhere)).toEqual(await outcomeOf(page));

  const unbroken = await browser.newPage();
  await configure(unbroken, { hub: hub.url });
  await start(unbroken, adapting('tiny/qwen2', { epochs: 30 }), await importProject(unbroken));
  await expectStatus(unbroken, 'finished');
  expect(await outcomeOf(unbroken)).toEqual(await outcomeOf(page));
  hub.close();
});

test('the playground downloads a model by name, and says why a wrong name fails', async ({
  page,
}) => {
  const hub = await tinyHub('smollm2');
  await configure(page, { hub: hub.url });
  await page.goto('#/playground');
  await page.getByText('Try a pretrained model').click();
  for (const name of ['nobody/nothing', 'tiny/smollm2']) {
    await page.getByLabel('A model or adapter on the hub').fill(name);
    await button(page, 'Download').click();
    if (name === 'nobody/nothing')
      await expect(page.getByRole('alert')).toContainText('the name is wrong');
  }
  await expect(
    page.getByRole('region', { name: 'tiny/smollm2' }).getByText(/confident/),
  ).toBeVisible();
  hub.close();
});

test('an adapter of a folder exports alone or merged, and both score as the run did', async () => {
  writeFiles(PROJECT, 'project');
  writeFiles(decoded(tinyRecord('llama3').files), 'base');
  writeFiles({ 'experiment.json': adapting('./base', { epochs: 6 }) });
  await lab('run', 'experiment.json', '--out', 'out', '--data', 'project');
  await lab('export', 'out', '--model', 'ED-Code-Code', '--to', 'adapter');
  await lab('export', 'out', '--model', 'ED-Code-Code', '--merge', '--to', 'merged');
  expect(readdirSync(here('adapter')).sort()).toEqual([
    'adapter_config.json',
    'adapter_model.safetensors',
    'docstring_lab.json',
    'generation_config.json',
    'training-fingerprints.bin',
  ]);

  const rows = linesOf(await lab('extract', 'project'));
  const tested = linesOf(readFileSync(here('out/predictions/ED-Code-Code.jsonl'), 'utf8')).map(
    ({ path, func_name, reference }) =>
      rows.find(
        (row) => row.path === path && row.func_name === func_name && row.docstring === reference,
      ),
  );
  writeFiles({ 'test.jsonl': tested.map((row) => `${JSON.stringify(row)}\n`).join('') });
  for (const model of ['adapter', 'merged'])
    expect(
      JSON.parse(await lab('evaluate', 'test.jsonl', '--model', model, '--json')).metrics,
    ).toEqual(readJson('out/report.json').arms[0].metrics);

  renameSync(here('base'), here('moved'));
  const { code, stderr } = await attempt(['evaluate', 'test.jsonl', '--model', 'adapter']);
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining(
      'is an adapter for "base", which is neither here nor a name on the hub',
    ),
  ]);
});

test("an experiment goes on from PEFT's adapter, and a whole model can be fine-tuned too", async () => {
  const { files, lora } = tinyRecord('codet5');
  writeFiles(PROJECT, 'project');
  writeFiles(decoded(files), 'codet5');
  writeFiles(decoded(lora.trained), 'peft');
  for (const [start, parameters] of [
    ['./peft', expect.any(Number)],
    ['./codet5', undefined],
  ]) {
    writeFiles({ 'experiment.json': adapting(start, { lora: null }) });
    await lab('run', 'experiment.json', '--out', 'out', '--data', 'project');
    const report = readJson('out/report.json');
    expect(report.lora?.parameters).toEqual(parameters);
    expect(report.arms[0].finalLoss).toBeLessThan(report.arms[0].initialLoss);
  }
});
