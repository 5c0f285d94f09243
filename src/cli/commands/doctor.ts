import { version } from '../../../package.json';
import { forgetChecks } from '../../doctor/rememberedChecks';
import { diagnosisTables, profileTables, type ProfileRequest } from '../../doctor/report';
import { toMarkdown } from '../../training/report/formats';
import type { TextTable } from '../../training/report/tables';

import { withLab } from '../lab';
import { showProgress } from '../progress';

function print(found: unknown, tables: TextTable[], json = false): void {
  process.stdout.write(json ? `${JSON.stringify(found)}\n` : tables.map(toMarkdown).join('\n'));
}

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  // A driver may have changed, so the next job checks afresh too.
  await forgetChecks();
  showProgress('Checking the GPU against WASM');
  const diagnosis = await withLab({ backend: 'auto' }, (lab) => lab.call('diagnose'));
  print({ version, ...diagnosis }, diagnosisTables(diagnosis, version), json);
  if (diagnosis.gpu?.stepDown) process.exitCode = 1;
}

export async function profile(request: ProfileRequest, json?: boolean): Promise<void> {
  showProgress(`Profiling ${request.models.join(' and ')}`);
  const found = await withLab({ backend: 'auto' }, (lab) => lab.call('profile', request));
  print(found, profileTables(found), json);
}
