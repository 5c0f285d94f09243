import { compareRuns } from '../../training/report/compareRuns';
import { comparisonTables } from '../../training/report/comparisonTables';
import { TABLE_FORMATS, type TableFormat } from '../../training/report/formats';
import { readRunFolder } from '../predictionFiles';
import { warn } from '../progress';

export async function compare(
  folders: string[],
  { format }: { format: TableFormat | 'json' },
): Promise<void> {
  if (folders.length < 2) throw new Error('Give the folders of at least two runs.');
  const runs = await Promise.all(folders.map(readRunFolder));
  const names = runs.map(({ report }) => report.experiment.name);
  const areDistinct = new Set(names).size === names.length;
  const comparison = await compareRuns(
    runs.map(({ rows }, index) => ({ name: (areDistinct ? names : folders)[index], rows })),
  );
  const { rows, ...figures } = comparison;
  if (figures.sizes.some((size) => size > 2 * rows.length))
    warn(`Warning: only ${rows.length} test rows are in every run.`);
  process.stdout.write(
    format === 'json'
      ? `${JSON.stringify({ ...figures, common: rows.length })}\n`
      : TABLE_FORMATS[format](comparisonTables(comparison)),
  );
}
