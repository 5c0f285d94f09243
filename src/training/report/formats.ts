// Tables as Markdown, CSV and LaTeX. Whatever a cell holds stays text in each.
import Papa from 'papaparse';
import { collapseSpace } from '../../data/text';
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

const LATEX: Partial<Record<string, string>> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
  '±': '$\\pm$',
  '−': '$-$',
};
const latexText = (text: string) =>
  collapseSpace(text).replace(/[\\~^<>|[\]*±−{}$&#%_]/g, (sign) => LATEX[sign] ?? `\\${sign}`);

export function toLatex({ title, header, rows, note = '' }: TextTable): string {
  const line = (cells: string[]) => `${cells.map(latexText).join(' & ')} \\\\`;
  return [
    '\\begin{table}',
    '\\centering\\footnotesize',
    `\\caption{${latexText(`${title}. ${note}`)}}`,
    `\\begin{tabular}{l${'r'.repeat(header.length - 1)}}`,
    ...['\\hline', line(header), '\\hline', ...rows.map(line), '\\hline'],
    '\\end{tabular}',
    '\\end{table}\n',
  ].join('\n');
}

export function reportMarkdown(report: Report): string {
  const [results, ...rest] = figureTables(report);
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
  [`% ${replayCommand(report)}`, ...figureTables(report).map(toLatex)].join('\n');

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

export function predictionsCsv(report: Report, rows: readonly TestRow[]): string {
  return toCsv({
    header: [
      'path',
      'function',
      'reference',
      ...rows[0].outputs.map((output) => systemName(output, report)),
    ],
    rows: rows.map(({ path, name, reference, outputs }) => [
      path,
      name,
      reference,
      ...outputs.map(({ prediction }) => prediction),
    ]),
  });
}
