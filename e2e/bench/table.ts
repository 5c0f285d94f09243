// A Playwright reporter that joins the benchmarks' rows into one table for each title.
import { toMarkdown } from '../../src/training/report/formats';
import { sweepTable } from '../../src/training/report/sweepTable';

export default class TableReporter {
  tables = new Map();
  sweepPoints = [];

  onTestEnd(test, { attachments, error }) {
    if (error) console.error(`${test.title}: ${error.message}`);
    for (const { name, body } of attachments)
      if (name === 'sweep point') this.sweepPoints.push(JSON.parse(body));
    for (const { body } of attachments.filter(({ name }) => name === 'table')) {
      const part = JSON.parse(body);
      // Rows from different machines have different notes, and stay apart.
      const key = `${part.title}\n${part.note}`;
      this.tables.set(key, {
        ...part,
        rows: [...(this.tables.get(key)?.rows ?? []), ...part.rows],
      });
    }
  }

  onStdErr(chunk) {
    process.stderr.write(chunk);
  }

  onEnd() {
    if (this.sweepPoints.length > 0) console.log(toMarkdown(sweepTable(this.sweepPoints)));
    for (const table of this.tables.values())
      console.log(
        toMarkdown({
          ...table,
          rows: table.rows.sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })),
        }),
      );
  }

  printsToStdio() {
    return true;
  }
}
