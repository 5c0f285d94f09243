// Times everything around training, through the page and the command line, at two sizes.
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { strFromU8, unzipSync } from 'fflate';
import { expect } from 'playwright/test';
import { lab, linesOf, writeFiles } from '../support/cli';
import { MICRO } from '../support/micro';
import {
  button,
  configure,
  expectStatus,
  importProject,
  latestRun,
  start,
  test,
} from '../support/page';
import { attachTable } from './rows';

const record = (what, value) =>
  attachTable({
    title: 'Throughput',
    header: ['What', 'Took'],
    rows: [[what, value]],
    note: `On ${cpus().length} cores of ${cpus()[0].model}.`,
    figures: true,
  });
const seconds = (value) => `${value.toPrecision(2)} s`.replace(/^\S+e\S+/, Number);

async function timed(what, work) {
  const began = performance.now();
  const result = await work();
  await record(
    typeof what === 'string' ? what : what(result),
    seconds((performance.now() - began) / 1000),
  );
  return result;
}

/** Copies of the standard library, with names changed so that they are not copies to the lab. */
function library(copies) {
  const files = Object.entries(
    unzipSync(readFileSync('public/generated/starter-corpus.zip')),
  ).filter(([name]) => name.endsWith('.py'));
  const renamed = (bytes, copy) =>
    strFromU8(bytes).replace(
      /\b(self|name|value|data|path|args|result|obj|key|\w+_\w*[a-z])\b/g,
      `$1${'x'.repeat(copy)}`,
    );
  return Object.fromEntries(
    Array.from({ length: copies }, (_, copy) =>
      files.map(([name, bytes]) => [`copy${copy}/${name}`, renamed(bytes, copy)]),
    ).flat(),
  );
}

test.use({ actionTimeout: 0 });

for (const copies of [2, 20]) {
  test(`${copies} copies of the standard library`, async ({ page }) => {
    const folder = writeFiles(library(copies), 'project');
    const rows = await timed(
      ({ length }) => `extract, ${length} functions`,
      async () => linesOf(await lab('extract', folder)),
    );
    const source = await timed(`import in the page, ${rows.length} functions`, () =>
      importProject(page, {}),
    );
    const experiment = {
      ...MICRO,
      data: { train: 1e6, validation: 100, test: 100, sourceTokens: 256 },
      model: { ...MICRO.model, vocabulary: 8192 },
      encoders: [{ ...MICRO.encoders[0], pairs: 1e6, epochs: 1e-4 }],
      schedule: [],
    };
    await start(page, experiment, source);
    await expectStatus(page, 'finished');
    const { stages, report } = await latestRun(page);
    const names = {
      Data: 'splitting and removing copies',
      Tokenizer: 'learning 8,192 tokens',
      'code-code': 'mining positives and tokenizing them',
    };
    for (const { title, seconds: took } of stages)
      if (names[title]) await record(`${names[title]}, ${report.data.train} pairs`, seconds(took));
  });
}

for (const count of [14_918, 149_180]) {
  test(`scoring ${count} rows`, async () => {
    const lines = Object.values(library(1)).flatMap(
      (text) => text.match(/(?<=""")[A-Z].{20,}/g) ?? [],
    );
    writeFiles({
      'rows.jsonl': Array.from({ length: count }, (_, row) =>
        JSON.stringify({
          prediction: lines[row % lines.length],
          reference: lines[(row + 1) % lines.length],
        }),
      ).join('\n'),
    });
    expect(
      JSON.parse(
        await timed(`score, all four metrics, ${count} rows`, () =>
          lab('score', 'rows.jsonl', '--json'),
        ),
      ).metrics.n,
    ).toBe(count);
  });
}

test('the first suggestion', async ({ page }) => {
  await timed('opening the app to the first suggestion', async () => {
    await page.goto('');
    await page.getByTestId('summary').waitFor();
  });
});

test('checkpoints of the small model', async ({ page }) => {
  const source = await importProject(page);
  const took = [];
  const STEPS = 8;
  for (const checkpointSeconds of [1e6, 0]) {
    await configure(page, { checkpointSeconds });
    await page.reload();
    const schedule = [{ name: 'steps', epochs: STEPS, validations: 1 }];
    await start(
      page,
      {
        preset: 'small',
        name: 'saves',
        seed: took.length,
        data: { train: 1, validation: 1, test: 1 },
        encoders: [],
        arms: [{ name: 'a' }],
        schedule,
      },
      source,
    );
    await expectStatus(page, 'finished');
    took.push((await latestRun(page)).stages.find(({ title }) => title === 'steps').seconds);
  }
  await record(
    'saving a checkpoint of the small preset, with AdamW',
    seconds((took[1] - took[0]) / (STEPS - 1)),
  );
});

test('a map of 20,000 points', async ({ page }) => {
  const { dataset } = await importProject(page, library(2));
  await start(
    page,
    { ...MICRO, data: { ...MICRO.data, train: 1000 } },
    { dataset, name: 'project' },
  );
  await expectStatus(page, 'finished');
  const { id } = await latestRun(page);
  const canvas = page.getByLabel(/^Map under code-code/);
  for (const method of ['pca', 'umap']) {
    await timed(`two linked maps of 20000 functions, ${method.toUpperCase()}`, async () => {
      await page.goto(`#/map?data=${dataset}&run=${id}&points=20000&method=${method}`);
      await canvas.waitFor({ state: 'detached' });
      await canvas.waitFor();
    });
  }
  await expect(button(page, 'Show a triplet')).toBeEnabled();
  const frame = await canvas.evaluate(async (element) => {
    const began = performance.now();
    for (let frames = 0; frames < 60; frames++) {
      element.dispatchEvent(
        new KeyboardEvent('keydown', {
          key: frames % 2 ? 'ArrowLeft' : 'ArrowRight',
          bubbles: true,
        }),
      );
      await new Promise(requestAnimationFrame);
    }
    return (performance.now() - began) / 60;
  });
  await record('a frame while panning 20000 points', `${frame.toFixed(0)} ms`);
});
