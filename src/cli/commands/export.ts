import { createWriteStream, existsSync, openAsBlob } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { zipFiles } from '../../data/sources/archives';
import { chunksOf, fromBlob } from '../../data/sources/bytes';
import type { ExportOptions } from '../../training/transfer/modelArchive';
import { withLab } from '../lab';
import { profileIn } from './run';

export async function exportFrom(
  out: string,
  { to, model, half, merge }: ExportOptions & { to: string; model?: string },
): Promise<void> {
  if (!existsSync(profileIn(out))) throw new Error(`${out} is not the --out folder of a run.`);
  if (existsSync(to)) throw new Error(`${to} exists already. Remove it, or choose another name.`);
  if (merge && model === undefined) throw new Error('--merge needs --model, to say which adapter.');
  const zipped = model === undefined || to.endsWith('.zip');
  await withLab({ profile: profileIn(out), backend: 'auto' }, async (lab) => {
    const zip = zipped ? to : join(lab.scratch, 'model.zip');
    await lab.receive(zip, () => lab.call('downloadExport', { model, half, merge }));
    if (zipped) return;
    await mkdir(to, { recursive: true });
    for (const file of await zipFiles(fromBlob(await openAsBlob(zip)))) {
      await pipeline(chunksOf(await file.open()), createWriteStream(join(to, file.name)));
    }
  });
  process.stdout.write(`${to}\n`);
}
