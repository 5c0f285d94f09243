// Tables as Markdown, CSV and LaTeX. Whatever a cell holds stays text in each.
import Papa from 'papaparse';
import { collapseSpace } from '../../data/text';
import { LATEX_PREAMBLE, toLatex } from './latex';
import type { Report, TestRow } from './report';
import {
  departuresTable,
  examplesTable,
  figureTables,
  provenanceTable,
  replayCommand,
  systemName,
  THESIS_TABLE,
  type TextTable,
} from './tables';

/** A bracket needs no escape unless a link could follow it. */
const markdownText = (text: string) =>
  collapseSpace(text).replace(/[\\`*_<>|&~$#!]|\](?=[([:])|(?<=\w):(?=\/\/)|(?<=www)\./g, '\\$&');

export function toMarkdown({ title, header, rows, note, figures }: TextTable): string {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  const rule = header.map((_, column) => (figures && column > 0 ? '---:' : '---'));
  const table = [
    line(header.map(markdownText)),
    line(rule),
    ...rows.map((cells) => line(cells.map(markdownText))),
  ];
  return `## ${markdownText(title)}\n\n${table.join('\n')}\n${note ? `\n${markdownText(note)}\n` : ''}`;
}

/** A cell that a spreadsheet would run gets a leading apostrophe. A plain number does not. */
export function toCsv({ header, rows }: Pick<TextTable, 'header' | 'rows'>): string {
  return `${Papa.unparse([header, ...rows], { escapeFormulae: /^(?!-\d+(\.\d+)?$)\s*[-=+@\t\r]/ })}\r\n`;
}

/** A figure with its deviation or interval, as a table shows it. */
const FIGURE =
  /^(?<value>-?[\d.]+)(?: ± (?<sd>[\d.]+))?(?: \[(?<low>-?[\d.]+), (?<high>-?[\d.]+)\])?$/;

/** With one number to a cell: a deviation and the ends of an interval get columns of their own. */
export function tableCsv({ header, rows, figures }: TextTable): string {
  const columns = header.flatMap((title, column) => {
    const parts = rows.map((cells) =>
      figures && column > 0 ? FIGURE.exec(cells[column])?.groups : undefined,
    );
    const extra = ['sd', 'low', 'high'].filter((part) => parts.some((found) => found?.[part]));
    return [
      [title, ...rows.map((cells, row) => parts[row]?.value ?? cells[column])],
      ...extra.map((part) => [`${title} ${part}`, ...parts.map((found) => found?.[part] ?? '')]),
    ];
  });
  const line = (index: number) => columns.map((column) => column[index]);
  return toCsv({ header: line(0), rows: rows.map((_, row) => line(row + 1)) });
}

/** Each takes a list of tables. */
export const TABLE_FORMATS = {
  markdown: (tables: TextTable[]) => tables.map(toMarkdown).join('\n'),
  csv: (tables: TextTable[]) => tables.map(tableCsv).join('\r\n'),
  latex: (tables: TextTable[]) => [LATEX_PREAMBLE, ...tables.map(toLatex)].join('\n'),
};
export type TableFormat = keyof typeof TABLE_FORMATS;

export function reportMarkdown(report: Report): string {
  const [results, ...rest] = Object.values(figureTables(report));
  const tables = [
    results,
    THESIS_TABLE,
    ...rest,
    examplesTable(report),
    departuresTable(report),
    provenanceTable(report),
  ];
  const replay = `To replay this run: \`${replayCommand(report)}\`\n`;
  return [
    `# ${markdownText(report.experiment.name)}\n`,
    ...tables.filter(({ rows }) => rows.length > 0).map(toMarkdown),
    replay,
  ].join('\n');
}

export const reportLatex = (report: Report): string =>
  `% ${replayCommand(report)}\n${TABLE_FORMATS.latex(Object.values(figureTables(report)))}`;

/** One figure to a cell, unrounded. */
export function resultsCsv({ arms, baselines }: Report): string {
  const rows = [...arms, ...baselines].flatMap(({ name, metrics, intervals }) =>
    Object.entries(metrics).map(([key, value]) => {
      const interval = intervals[key as keyof typeof intervals];
      return [name, key, String(value), String(interval?.low ?? ''), String(interval?.high ?? '')];
    }),
  );
  return toCsv({ header: ['system', 'metric', 'value', 'low', 'high'], rows });
}

/** A name for each of a test row's outputs, with its seed if its system has several. */
export const outputNames = ({ outputs }: TestRow): string[] =>
  outputs.map((output) =>
    systemName(output, { seeds: outputs.filter(({ system }) => system === output.system) }),
  );

export function predictionsCsv(rows: readonly TestRow[]): string {
  return toCsv({
    header: ['path', 'function', 'reference', ...outputNames(rows[0])],
    rows: rows.map(({ path, name, reference, outputs }) => [
      path,
      name,
      reference,
      ...outputs.map(({ prediction }) => prediction),
    ]),
  });
}
