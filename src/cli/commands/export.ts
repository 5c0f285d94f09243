import { createWriteStream, existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { zipFiles } from '../../data/sources/archives';
import { chunksOf } from '../../data/sources/bytes';
import type { ExportRequest } from '../../ui/automation';
import { openFile } from '../disk';
import { withLab } from '../lab';
import { prepareOutFolder, profileIn } from '../outFolder';

export async function exportFrom(
  out: string,
  { to, ...request }: ExportRequest & { to: string },
): Promise<void> {
  const model = request.model ?? request.encoder;
  if (!existsSync(profileIn(out))) throw new Error(`${out} is not the --out folder of a run.`);
  if (existsSync(to)) throw new Error(`${to} exists already. Remove it, or choose another name.`);
  if (request.merge && model === undefined)
    throw new Error('--merge needs --model, to say which adapter.');
  const zipped = model === undefined || to.endsWith('.zip');
  await prepareOutFolder(out);
  await withLab({ profile: profileIn(out), backend: 'auto' }, async (lab) => {
    const zip = zipped ? to : join(lab.scratch, 'model.zip');
    await lab.receive(zip, () => lab.call('downloadExport', request));
    if (zipped) return;
    await mkdir(to, { recursive: true });
    for (const file of await zipFiles(await openFile(zip))) {
      await pipeline(chunksOf(await file.open()), createWriteStream(join(to, file.name)));
    }
  });
  process.stdout.write(`${to}\n`);
}
