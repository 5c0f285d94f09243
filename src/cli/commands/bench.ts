import { benchTable, type BenchRequest } from '../../bench/results';
import { toMarkdown } from '../../training/report/formats';
import { withLab } from '../lab';
import { warn } from '../progress';

export async function bench(request: BenchRequest, json = false): Promise<void> {
  const report = await withLab({ backend: 'auto' }, (lab) => lab.call('bench', request));
  for (const one of report.notFinished)
    warn(`${one.subject} did not finish ${one.case}: ${one.reason}`);
  process.stdout.write(json ? `${JSON.stringify(report)}\n` : toMarkdown(benchTable(report)));
}
