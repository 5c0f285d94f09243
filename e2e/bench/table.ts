// A Playwright reporter that joins the benchmarks' rows into one table for each title.
import { toMarkdown } from '../../src/training/report/formats';

export default class TableReporter {
  tables = new Map();

  onTestEnd(test, { attachments, error }) {
    if (error) console.error(`${test.title}: ${error.message}`);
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
