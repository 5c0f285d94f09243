// Opens the real app in headless Chromium, and calls it.
import { createWriteStream, rmSync } from 'node:fs';
import { copyFile, link, mkdtemp, realpath, stat } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { chromium, type Page } from 'playwright';

import type { PathsSource } from '../data/source';

import { listChecks, rememberChecks } from '../doctor/rememberedChecks';
import type { BackendChoice } from '../engine/chooseBackend';
import { messageOf } from '../errors';

import type { CurveRow } from '../training/report/curves';
import type { Automation } from '../ui/automation';

import { launchOptions, snapFolderOf } from './browser';
import { readPaths, shortNames } from './disk';
import { hubSettings } from './hubSettings';
import { localBaseOf, modelFilesIn, modelPathOf } from './modelFolders';
import { endProgress, showProgress, warn } from './progress';
import { serve } from './server';

/** Browser storage belongs to an origin. This one is the same whatever port is free. */
const HOST = 'docstring-lab.localhost';

export class Lab {
  constructor(
    private readonly page: Page,
    /** A private folder, removed at the end. */
    readonly scratch: string,
    /** Whether the browser may be unable to read anything outside it. */
    private readonly confined: boolean,
  ) {}

  async call<Name extends keyof Automation>(
    name: Name,
    ...[argument]: Parameters<Automation[Name]>
  ): Promise<Awaited<ReturnType<Automation[Name]>>> {
    const outcome = await this.page
      .evaluate(
        async ([method, value]) => {
          try {
            return {
              result: await (window.lab[method] as (value: unknown) => Promise<unknown>)(value),
            };
          } catch (error) {
            return { error: error instanceof Error ? error.message : String(error) };
          }
        },
        [name, argument] as [keyof Automation, unknown],
      )
      .catch((cause: unknown) => {
        throw new Error('The browser closed or crashed. Run the same command again to go on.', {
          cause,
        });
      });
    if (outcome.error !== undefined) throw new Error(outcome.error);
    return outcome.result as Awaited<ReturnType<Automation[Name]>>;
  }

  /** `listener` is given a run's name and all of its curves, whenever they grow. */
  async watchCurves(listener: (run: string, rows: CurveRow[]) => void): Promise<void> {
    await this.page.exposeFunction('showCurves', listener);
  }

  async give(paths: string[]): Promise<void> {
    const folder = this.confined ? await mkdtemp(join(this.scratch, 'given-')) : undefined;
    const visible = paths.map(async (path) => {
      if (!folder) return path;
      const [real, inside] = [await realpath(path), join(folder, basename(path))];
      await link(real, inside).catch(() => copyFile(real, inside));
      return inside;
    });
    await this.page.setInputFiles('#automation', await Promise.all(visible));
  }

  /** Saves what `start` has the page download. */
  async receive(path: string, start: () => Promise<void>): Promise<void> {
    const [download] = await Promise.all([
      this.page.waitForEvent('download', { timeout: 0 }),
      start(),
    ]);
    await download.saveAs(path);
  }

  async importPaths(from: PathsSource): Promise<{ dataset: string; name: string }> {
    const file = join(this.scratch, 'items.jsonl');
    const nameOf = shortNames(from.paths);
    let count = 0;
    await pipeline(async function* () {
      for await (const item of readPaths(from, nameOf)) {
        if (++count % 1000 === 0) showProgress(`Reading: ${count} rows`);
        yield `${JSON.stringify(item)}\n`;
      }
    }, createWriteStream(file));
    await this.give([file]);
    const name = from.paths.map(nameOf).join(', ');
    const { id } = await this.call('importItems', name);
    return { dataset: id, name };
  }

  /** A path is imported. Anything else is a name that the app knows. */
  async findModel(name: string, base = '.'): Promise<string> {
    const path = modelPathOf(name, base);
    if (!path) return name;
    if (!(await stat(path)).isDirectory()) return this.importModel(path, [path]);
    const adapted = await localBaseOf(path);
    if (adapted) await this.importModel(adapted, await modelFilesIn(adapted));
    return this.importModel(path, await modelFilesIn(path));
  }

  private async importModel(path: string, files: string[]): Promise<string> {
    await this.give(files);
    return this.call('importModel', basename(path));
  }
}

/** Without a `profile` folder, nothing that the browser stores is kept. */
export async function withLab<Result>(
  { profile, backend }: { profile?: string; backend: BackendChoice },
  work: (lab: Lab) => Promise<Result>,
): Promise<Result> {
  const server = await serve(0, hubSettings().endpoint);
  const port = (server.address() as AddressInfo).port;
  let removeScratch = (): void => undefined;
  try {
    const options = launchOptions([`--host-resolver-rules=MAP ${HOST} 127.0.0.1:${port}`]);
    const snapFolder = snapFolderOf(options.executablePath);
    const scratch = await mkdtemp(join(snapFolder ?? tmpdir(), 'docstring-lab-'));
    removeScratch = () => {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    };
    // On Ctrl-C, Playwright closes the browser and exits, and nothing after this runs.
    process.once('exit', removeScratch);
    const context = await chromium
      .launchPersistentContext(profile ?? join(scratch, 'browser'), {
        ...options,
        downloadsPath: join(scratch, 'downloads'),
      })
      .catch((cause: unknown) => {
        const busy = /ProcessSingleton|SingletonLock|already in use/.test(String(cause));
        throw new Error(
          busy
            ? `Another command is using ${profile}. Wait for it, or give another --out.`
            : `The browser did not start: ${messageOf(cause)}`,
          { cause },
        );
      });
    try {
      const [page] = context.pages();
      await page.exposeFunction('showProgress', showProgress);
      await page.exposeFunction('showWarning', warn);
      await page.goto(`http://${HOST}/#/automation`);
      await page.waitForSelector('#automation', { state: 'attached' });
      const lab = new Lab(page, scratch, snapFolder !== undefined);
      await lab.call('configure', { backend, hub: `http://${HOST}/hub` });
      const known = await listChecks();
      if (known.length > 0) await lab.call('rememberChecks', known);
      const result = await work(lab);
      const checks = await lab.call('listChecks');
      if (checks.length > known.length) await rememberChecks(checks);
      return result;
    } finally {
      await context.close();
    }
  } finally {
    endProgress();
    server.close().closeAllConnections();
    removeScratch();
  }
}
