import { version } from '../../../package.json';
import { diagnosisTables, profileTables, type ProfiledModel } from '../../doctor/report';
import { toMarkdown } from '../../training/report/formats';
import type { TextTable } from '../../training/report/tables';
import { clearAdapterCache } from '../adapterCache';
import { withLab } from '../lab';
import { showProgress } from '../progress';

function print(found: unknown, tables: TextTable[], json = false): void {
  process.stdout.write(json ? `${JSON.stringify(found)}\n` : tables.map(toMarkdown).join('\n'));
}

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  // A driver may have changed, so the next job checks afresh too.
  await clearAdapterCache();
  showProgress('Checking the GPU against WASM');
  const diagnosis = await withLab({ backend: 'auto' }, (lab) => lab.call('diagnose'));
  print({ version, ...diagnosis }, diagnosisTables(diagnosis, version), json);
  if (diagnosis.gpu?.stepDown) process.exitCode = 1;
}

export async function profile(
  request: { models: ProfiledModel[]; precision?: 'f32' },
  json?: boolean,
): Promise<void> {
  showProgress(`Profiling ${request.models.join(' and ')}`);
  const found = await withLab({ backend: 'auto' }, (lab) => lab.call('profile', request));
  print(found, profileTables(found), json);
}
