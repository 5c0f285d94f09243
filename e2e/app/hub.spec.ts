// The thesis preset itself, against a local hub that serves a tiny model and rows under the real names.
import { parquetWriteBuffer } from 'hyparquet-writer';
import { readFileSync } from 'node:fs';
import { expect } from 'playwright/test';
import { mockHub } from '../../src/data/hub/testing/mockHub';
import { HUB_DATA } from '../../src/data/source';
import { madeUpFunctions } from '../../src/testing/madeUp';
import { button, configure, expectStatus, latestRun, start, test } from '../support/page';

function hubFiles() {
  const files = {};
  const model = JSON.parse(readFileSync('src/model/fixtures/roberta.json', 'utf8')).files;
  for (const name of ['config.json', 'vocab.json', 'merges.txt', 'model.safetensors']) {
    const bytes = Buffer.from(model[name], 'base64');
    files[
      `microsoft/codebert-base/resolve/${name.endsWith('tensors') ? 'refs/pr/3' : 'main'}/${name}`
    ] = bytes;
    // Padding makes this one a download of two chunks.
    files[`FacebookAI/roberta-large/resolve/main/${name}`] = name.endsWith('tensors')
      ? Buffer.concat([bytes, Buffer.alloc(2 ** 23)])
      : bytes;
  }
  const functions = madeUpFunctions(400);
  for (const { hub, revision, train, validation = [], test: held = [] } of Object.values(
    HUB_DATA,
  )) {
    for (const path of [...train, ...validation, ...held]) {
      const rows = functions.splice(0, 40);
      const columns = {
        repo: () => path,
        code: ({ whole }) => whole,
        docstring: ({ docstring }) => docstring,
      };
      files[`datasets/${hub}/resolve/${revision}/${path}`] = path.endsWith('.jsonl')
        ? rows
            .map(
              (_, n) =>
                `${JSON.stringify({ start: `x = ${n}`, code: 'x += 1', end: `x = ${n + 1}` })}\n`,
            )
            .join('')
        : parquetWriteBuffer({
            columnData: Object.entries(columns).map(([name, value]) => ({
              name,
              data: rows.map(value),
            })),
          });
    }
  }
  return files;
}

const THESIS = {
  preset: 'thesis',
  name: 'thesis',
  repeats: 2,
  data: { train: 32, validation: 8, test: 8, sourceTokens: 24, targetTokens: 8 },
  decoding: { maxTokens: 8 },
  bertScore: { layer: 2 },
};

test('the thesis preset runs from the hub; a download that fails resumes, and is then cached', async ({
  page,
}) => {
  const hub = await mockHub(hubFiles());
  hub.fault = (_, start) => (start >= 2 ** 23 ? 403 : undefined);
  await configure(page, { hub: hub.url });
  await start(page, THESIS);
  await expect(page.getByRole('alert')).toContainText('model.safetensors (403)');
  await expect(page.getByText(/Downloading model.safetensors: 8 of 8 MB/)).toBeVisible();

  hub.fault = () => undefined;
  hub.sent.length = 0;
  await button(page, 'Resume').click();
  await expectStatus(page, 'finished');
  expect(hub.sent.filter(({ bytes }) => bytes > 1).map(({ start }) => start)).toEqual([2 ** 23]);
  const { report } = await latestRun(page);
  expect(
    report.arms.map(({ name, seeds, metrics, spread }) => [
      name,
      seeds.length,
      metrics.bertScore > 0,
      spread.rougeL >= 0,
    ]),
  ).toEqual(['ED-Base', 'ED-Code-Code', 'ED-Code-Diff'].map((name) => [name, 2, true, true]));
  await expect(page.getByText('BERTScore is by FacebookAI/roberta-large, layer 2')).toBeVisible();

  await start(page, { ...THESIS, model: { pretrained: 'nobody/nothing' } });
  await expect(page.getByRole('alert').first()).toContainText(
    'the name is wrong, or it is private or gated',
  );
  hub.close();
  await start(page, { ...THESIS, name: 'offline', decoding: { maxTokens: 4 } });
  await expectStatus(page, 'finished');
});
