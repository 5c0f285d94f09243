// A reviewer's decisions stay with the functions that they were made about.
import { rmSync } from 'node:fs';
import { expect } from 'playwright/test';
import { here, writeFiles } from '../support/cli';
import { PROJECT } from '../support/micro';
import { button, downloaded, test } from '../support/page';

const define = (...names) =>
  names.map((name) => `def ${name}(path):\n    return open(path, 'r')\n`).join('\n');
const NAMES = ['load_user', 'save_user', 'send_user'];
const tagsOf = (page) => page.locator('li .tag').filter({ hasNotText: '%' });
const current = (page) => page.getByRole('region', { name: 'Suggestion' }).getByRole('heading');
const patchOf = async (page) =>
  (await downloaded(page, button(page, 'Download the patch'))).toString();

async function open(page, folder, files, functions = 3) {
  rmSync(here(folder), { recursive: true, force: true });
  await page.goto('#/project');
  await expect(page.getByText('Most confident first')).toBeVisible();
  await page.getByLabel('Open a folder').setInputFiles(writeFiles(files, folder));
  await expect(page.getByText(`1 to ${functions} of ${functions}`)).toBeVisible();
  await expect(page.getByRole('button', { name: 'Stop: Writing suggestions' })).toBeHidden();
}

async function rewrite(page, text) {
  await page.keyboard.press('e');
  await page.getByLabel('Summary').fill(text);
  await page.keyboard.press('Enter');
}

test('an edit stays with its function through a click elsewhere and a change of model', async ({
  page,
}) => {
  await open(page, 'shop', { ...PROJECT, 'new.py': define(...NAMES) });
  await page.keyboard.press('j');
  const name = await current(page).textContent();
  await button(page, 'Fine-tune on its docstrings').click();
  await page.keyboard.press('e');
  await page.getByLabel('Summary').fill('Mine');
  await expect(page.getByLabel('Model').locator(':checked')).toHaveText(/^shop: after/);
  await page.getByLabel('Code', { exact: true }).click();
  await page.keyboard.type(', a rare joke.');
  await page.keyboard.press('Enter');
  await expect(tagsOf(page)).toHaveText(['edited']);
  expect(await patchOf(page)).toContain(`def ${name}(path):\n+    """Mine, a rare joke.`);
});

test('keys act on the function after a drop-down is used, and decisions can be undone', async ({
  page,
}) => {
  await open(page, 'shop', { 'a.py': define(...NAMES) });
  const name = await current(page).textContent();
  await page.getByLabel('Style').focus();
  await page.keyboard.type('Ar');
  await expect(tagsOf(page)).toHaveCount(2);
  await page.keyboard.type('uu');
  await expect(tagsOf(page)).toHaveCount(0);
  await expect(current(page)).toHaveText(name);
  await page.keyboard.type('ak');
  await button(page, 'Clear the decision').click();
  await expect(tagsOf(page)).toHaveCount(0);
});

test('decisions outlast edits to the project, and another folder of the same name', async ({
  page,
}) => {
  await open(page, 'one/src', { 'a.py': define(...NAMES) });
  await page.locator('li button').first().click();
  for (const text of ['First.', 'Second.', 'Third.']) await rewrite(page, text);
  await expect(tagsOf(page)).toHaveCount(3);

  await open(page, 'two/src', { 'a.py': define('other') }, 1);
  await expect(page.getByLabel('Project').locator(':checked')).toHaveText('src (2)');

  const tidied = define(...NAMES).replaceAll("'r')", '"r")  # read');
  await open(page, 'one/src', { 'b.py': tidied.replace('open(', 'gzip.open(') });
  await expect(tagsOf(page)).toHaveCount(3);
  await expect(page.locator('li').filter({ hasText: 'changed' })).toContainText(['load_user']);
  expect((await patchOf(page)).match(/"""(First|Second|Third)\./g)).toHaveLength(3);
});

test("two tabs see each other's decisions", async ({ page, context }) => {
  await open(page, 'shop', { 'a.py': define(...NAMES) });
  const other = await context.newPage();
  await other.goto('#/project');
  await expect(other.getByText('1 to 3 of 3')).toBeVisible();
  await page.locator('li button').first().click();
  await rewrite(page, 'From the first.');
  await expect(tagsOf(other)).toHaveText(['edited']);
  await other.locator('li button').last().click();
  await rewrite(other, 'From the second.');
  expect(await patchOf(other)).toMatch(/(From the (first|second)[^]*){2}/);
});

test("the project's rules hold, and a stale docstring is mended in its folder", async ({
  page,
}) => {
  const stale =
    'def add(a, c):\n    """Add.\n\n    :param a: The first.\n    :param b: Gone.\n    """\n';
  const files = {
    'pyproject.toml': '[tool.docstring-lab]\nstyle = "numpy"',
    'a.py': stale,
    'b.py': define('load_user', '_hidden'),
  };
  // No test can answer the browser's dialog, so the page's private folder stands in for the chosen one.
  await page.addInitScript(
    () => (window.showDirectoryPicker = () => navigator.storage.getDirectory()),
  );
  await open(page, 'shop', files, 2);
  await expect(page.getByText('Left alone: 1 private.')).toBeVisible();
  await expect(page.getByLabel('Style').locator(':checked')).toHaveText('NumPy');
  await page.evaluate(
    async (texts) => {
      const folder = await navigator.storage.getDirectory();
      for (const [name, text] of Object.entries(texts)) {
        const stream = await (await folder.getFileHandle(name, { create: true })).createWritable();
        await stream.write(text);
        await stream.close();
      }
    },
    { 'a.py': stale, 'b.py': 'edited = True' },
  );

  await expect(page.getByText('documents the parameter b')).toBeVisible();
  await page.keyboard.press('e');
  await page.getByRole('textbox', { name: 'c' }).fill('The second.');
  await page.screenshot({ path: here('stale.png'), fullPage: true });
  await page.keyboard.press('Enter');
  await page.keyboard.press('a');
  await button(page, 'Write to the folder').click();
  await expect(page.getByText('b.py: it has changed since the folder was opened')).toBeVisible();
  const textOf = (name) =>
    page.evaluate(
      async (own) =>
        (
          await (await (await navigator.storage.getDirectory()).getFileHandle(own)).getFile()
        ).text(),
      name,
    );
  expect(await textOf('a.py')).toBe(stale.replace('b: Gone.', 'c: The second.'));
  expect(await textOf('b.py')).toBe('edited = True');
});
