// A report as tables of text, which the page draws and every export formats.
import type { Target } from '../../data/pairs';
import type { Compared, Interval } from '../../metrics/bootstrap';
import type { Metrics } from '../../metrics/scores';
import type { Intervals, Report, TestRow } from './report';

export interface TextTable {
  title: string;
  header: string[];
  rows: string[][];
  note?: string;
  /** Whether the columns after the first hold figures. */
  figures?: boolean;
}

/** What a summary is scored against. */
export const REFERENCES: Record<Target, string> = {
  'first-paragraph': 'first paragraph',
  'whole-docstring': 'whole docstring',
  sections: 'first paragraph',
};

export const COLUMNS: { key: keyof Metrics; title: string; digits: number }[] = [
  { key: 'rougeL', title: 'ROUGE-L', digits: 4 },
  { key: 'sacreBleu', title: 'SacreBLEU', digits: 2 },
  { key: 'smoothedBleu', title: 'Smoothed BLEU-4', digits: 2 },
  { key: 'meteor', title: 'METEOR', digits: 4 },
  { key: 'bertScore', title: 'BERTScore F1', digits: 4 },
  { key: 'meanLength', title: 'Mean length', digits: 1 },
  { key: 'distinct', title: 'Distinct', digits: 2 },
];

const range = ({ low, high }: Interval, digits: number) =>
  `[${low.toFixed(digits)}, ${high.toFixed(digits)}]`;
export const withRange = (interval: Interval | undefined, digits: number): string =>
  interval ? `${interval.value.toFixed(digits)} ${range(interval, digits)}` : '';

interface System {
  name: string;
  metrics: Partial<Metrics>;
  intervals?: Intervals;
  spread?: Metrics;
}

export function metricsTable(title: string, systems: readonly System[], note?: string): TextTable {
  const columns = COLUMNS.filter(({ key }) => systems[0].metrics[key] !== undefined);
  const rows = systems.map(({ name, metrics, intervals, spread }) => [
    name,
    ...columns.map(({ key, digits }) => {
      const interval = intervals?.[key as Compared];
      const deviation = spread?.[key];
      const figure = `${metrics[key]?.toFixed(digits) ?? ''}${deviation === undefined ? '' : ` ± ${deviation.toFixed(digits)}`}`;
      return interval ? `${figure} ${range(interval, digits)}` : figure;
    }),
  ]);
  return {
    title,
    header: ['System', ...columns.map((column) => column.title)],
    rows,
    note,
    figures: true,
  };
}

export function resultsTable({ arms, baselines, data, experiment, seeds }: Report): TextTable {
  const notes = [
    `${data.test} test functions, scored against the ${REFERENCES[experiment.data.target]}.`,
    'Brackets are 95% bootstrap intervals, and length is in tokens.',
    seeds.length > 1 && `Figures are means ± standard deviations over ${seeds.length} seeds.`,
    experiment.bertScore &&
      `BERTScore is by ${experiment.bertScore.model}, layer ${experiment.bertScore.layer}.`,
    data.overlap > 0 &&
      `Warning: the starting model was trained on ${data.overlap} of the test functions, which flatters it.`,
  ];
  return metricsTable(
    'Results (Table 4.1)',
    [...arms, ...baselines],
    notes.filter(Boolean).join(' '),
  );
}

export const THESIS_TABLE = metricsTable(
  'The thesis’s own figures',
  [
    {
      name: 'ED-Base',
      metrics: {
        rougeL: 0.2136,
        sacreBleu: 3.14,
        meteor: 0.1872,
        bertScore: 0.844,
        meanLength: 26.5,
      },
    },
    {
      name: 'ED-Code-Code',
      metrics: {
        rougeL: 0.1928,
        sacreBleu: 2.78,
        meteor: 0.1765,
        bertScore: 0.8402,
        meanLength: 25.6,
      },
    },
    {
      name: 'ED-Code-Diff',
      metrics: {
        rougeL: 0.1568,
        sacreBleu: 1.85,
        meteor: 0.138,
        bertScore: 0.8254,
        meanLength: 21,
      },
    },
  ],
  'Not directly comparable: the thesis used other test rows, and does not say whether docstrings were removed from the code.',
);

export function differencesTable({ differences }: Pick<Report, 'differences'>): TextTable {
  const columns = [...COLUMNS, { key: 'retrievalMrr', title: 'Retrieval MRR', digits: 3 }].filter(
    ({ key }) => differences.some(({ intervals }) => key in intervals),
  );
  return {
    title: 'Paired differences',
    header: ['Difference', ...columns.map(({ title }) => title)],
    rows: differences.map(({ name, versus, intervals }) => [
      `${name} − ${versus}`,
      ...columns.map(({ key, digits }) => withRange(intervals[key as Compared], digits)),
    ]),
    note: 'A difference whose interval holds zero is within the noise of the test rows.',
    figures: true,
  };
}

function lossTable({ arms }: Report): TextTable {
  return {
    title: 'Validation loss',
    header: ['Arm', 'At the start', 'At the end', 'With shuffled sources'],
    rows: arms.map(({ name, initialLoss, finalLoss, shuffledLoss }) => [
      name,
      ...[initialLoss, finalLoss, shuffledLoss].map((loss) => loss.toFixed(3)),
    ]),
    note: 'In nats per token. A model that reads the code does worse when given another function’s.',
    figures: true,
  };
}

function encoderTable({ encoders, arms }: Report): TextTable {
  const trained = arms.map(({ name, space, intervals }) => ({
    name: `${name}, after training`,
    space,
    intervals,
  }));
  return {
    title: 'Encoders',
    header: ['Encoder', 'Retrieval MRR', 'Alignment', 'Uniformity', 'Renaming MRR'],
    rows: [...encoders, ...trained].map(({ name, space, intervals }) => [
      name,
      withRange(intervals.retrievalMrr, 3),
      ...[space.alignment, space.uniformity, space.renamingMrr].map(
        (figure) => figure?.toFixed(3) ?? '',
      ),
    ]),
    note: `Each query is ranked among ${arms[0].space.n} test functions. Lower alignment and uniformity are better.`,
    figures: true,
  };
}

export const systemName = (
  { system, seed }: { system: string; seed?: number },
  { seeds }: { seeds: unknown[] },
): string => (seeds.length > 1 && seed !== undefined ? `${system}, seed ${seed}` : system);

export function examplesTable(report: Report): TextTable {
  const ofArms = ({ outputs }: TestRow) => outputs.filter(({ seed }) => seed === report.seeds[0]);
  return {
    title: 'Examples (Table 4.2)',
    header: ['Code', 'Reference', ...report.arms.map(({ name }) => name)],
    rows: report.examples.map((row) => [
      row.code,
      row.reference,
      ...ofArms(row).map(({ prediction }) => prediction),
    ]),
  };
}

export function departuresTable({ departures }: Report): TextTable {
  return {
    title: 'Departures from the thesis',
    header: ['Setting', 'Thesis', 'This run'],
    rows: departures.map(({ path, thesis, here }) => [path, thesis, here]),
  };
}

export function provenanceTable(report: Report): TextTable {
  const { data, hashes, fit, lora } = report;
  const rows = [
    ['Parameters', report.parameters.toLocaleString('en')],
    ...(lora
      ? [
          [
            'LoRA',
            `${lora.parameters.toLocaleString('en')} parameters train, on ${[lora.base.name, lora.base.revision].filter(Boolean).join('@')} in ${lora.baseBits} bits`,
          ],
        ]
      : []),
    [
      'Rows',
      `${data.train} training, ${data.validation} validation, ${data.test} test; ${data.unit === 'source' ? 'as the data came' : `split by ${data.unit}`}`,
    ],
    ...Object.entries(data.dropped).map(([reason, count]) => [
      `Left out: ${reason}`,
      String(count),
    ]),
    ['Seeds', report.seeds.join(', ')],
    ['Device', `${report.backend}: ${report.adapter}, ${fit.half ? 'mixed precision' : 'f32'}`],
    [
      'Hashes',
      `data ${hashes.data}, tokenizer ${hashes.tokenizer}, starting weights ${hashes.weights ?? 'from the seed'}`,
    ],
    ['Version', report.version],
    ['Browser', report.browser],
  ];
  return { title: 'How it was run', header: ['What', 'Value'], rows };
}

/** By the names of their files. */
export const figureTables = (report: Report): Record<string, TextTable> => ({
  results: resultsTable(report),
  differences: differencesTable(report),
  losses: lossTable(report),
  encoders: encoderTable(report),
});

export const replayCommand = ({ backend }: Report): string =>
  `docstring-lab run report.json --out replay --backend ${backend}`;
