// The last stage: scores every arm and baseline on the test split, and writes the report.
import { version } from '../../../package.json';
import { fingerprint } from '../../data/duplicates';
import { countWeights } from '../../engine/parameters';
import { nameBaseline, nearestBaseline } from '../../metrics/baselines';
import type { Space } from '../../metrics/embeddingSpace';
import { scoreRows, type ScoredRow } from '../../metrics/scores';
import { buildModel } from '../../model/spec';
import { departuresFromThesis } from '../experiment/differences';
import { RESERVED_NAMES } from '../experiment/resolve';
import type { Experiment } from '../experiment/schema';
import { stageKey } from '../plan';
import { compareSystems, reportEncoder } from '../report/compare';
import type { Report, TestRow, ValidationScores } from '../report/report';
import type { ArmOutcome } from './decode';
import { scoreByBert } from './bertScore';
import type { RunContext } from './context';

/** All that one seed produced. `spaces` begins with the starting encoder's. */
export interface Trial {
  seed: number;
  arms: (ArmOutcome & { initialLoss: number; validation?: ValidationScores })[];
  spaces: Space[];
}

interface System {
  name: string;
  seed?: number;
  predictions: string[];
}

const EXAMPLES = 4;

/** What copying the best example's summary would give, for each retriever, with the first seed. */
function exampleBaselines({ arms }: Experiment, [first]: readonly Trial[]): System[] {
  const retrievers = arms.map(({ examples }) => JSON.stringify(examples));
  return first.arms.flatMap(({ nearest }, index) =>
    nearest && retrievers.indexOf(retrievers[index]) === index
      ? { name: `${RESERVED_NAMES.example} ${arms[index].name}`, predictions: nearest }
      : [],
  );
}

function listSystems({ experiment, corpus }: RunContext, trials: readonly Trial[]): System[] {
  return [
    ...trials.flatMap(({ seed, arms }) =>
      arms.map(({ predictions }, index) => ({
        name: experiment.arms[index].name,
        seed,
        predictions,
      })),
    ),
    { name: RESERVED_NAMES.name, predictions: corpus.test.map(nameBaseline) },
    { name: RESERVED_NAMES.nearest, predictions: nearestBaseline(corpus.train, corpus.test) },
    ...exampleBaselines(experiment, trials),
  ];
}

function writeReport(
  context: RunContext,
  trials: readonly Trial[],
  systems: readonly (System & { rows: ScoredRow[] })[],
  rows: TestRow[],
): Report {
  const { experiment, corpus, base, memoryPlan } = context;
  const { run } = context.pipeline;
  const arms = experiment.arms.map(({ name }, index) => ({
    name,
    trials: trials.map(({ seed, arms }, trial) => ({
      ...arms[index],
      seed,
      rows: systems[trial * arms.length + index].rows,
    })),
  }));
  const encoders = trials[0].spaces.map((_, index) => {
    const name = index === 0 ? RESERVED_NAMES.encoder : experiment.encoders[index - 1].name;
    const note = run.stages.find(
      ({ key }) => key === stageKey(experiment.seed, 'encoder', name),
    )?.note;
    return { name, note, ...reportEncoder(trials.map(({ spaces }) => spaces[index])) };
  });
  const { parameters } = buildModel(context.config);
  const seen = new Set(base.fingerprints);
  const overlap = corpus.test.filter(({ code }) => seen.has(fingerprint(code))).length;
  return {
    format: 1,
    version,
    browser: navigator.userAgent,
    backend: run.device.backend,
    adapter: run.device.adapter,
    fit: memoryPlan,
    experiment,
    seeds: trials.map(({ seed }) => seed),
    hashes: { data: corpus.hash, ...base.hashes },
    parameters: parameters.count,
    ...(context.config.adapter &&
      base.reference && {
        lora: {
          parameters: countWeights(parameters.unfrozen),
          base: base.reference,
          baseBits: context.config.baseBits,
        },
      }),
    data: {
      train: corpus.train.length,
      validation: corpus.validation.length,
      test: corpus.test.length,
      unit: corpus.unit,
      dropped: corpus.dropped,
      overlap,
    },
    ...compareSystems(
      arms,
      systems.filter(({ seed }) => seed === undefined),
    ),
    encoders,
    // Chosen by length alone, so that the table fits a page and flatters no arm.
    examples: rows
      .toSorted((a, b) => Number(a.code.length > 400) - Number(b.code.length > 400))
      .slice(0, EXAMPLES),
    departures: departuresFromThesis(experiment),
  };
}

export async function scoreTrials(
  context: RunContext,
  trials: readonly Trial[],
): Promise<{ report: Report; rows: TestRow[] }> {
  const { experiment, corpus, base } = context;
  const systems = listSystems(context, trials);
  const bert =
    experiment.bertScore &&
    (await scoreByBert(
      context,
      experiment.bertScore,
      systems.map(({ predictions }) => predictions),
    ));
  return context.pipeline.step('report', async (stage) => {
    const references = corpus.test.map(({ summary }) => summary);
    const scored: (System & { rows: ScoredRow[] })[] = [];
    for (const [index, system] of systems.entries()) {
      await stage.tick({ done: index, total: systems.length + 1 });
      const rows = await scoreRows(system.predictions, references, (text) =>
        base.tokenizer.countTarget(text),
      );
      scored.push({
        ...system,
        rows: rows.map((row, at) => ({ ...row, bertScore: bert?.[index][at] })),
      });
    }
    const rows = corpus.test.map(({ path, name, code, summary }, at) => ({
      path,
      name,
      code,
      reference: summary,
      outputs: scored.map(({ name: system, seed, rows: own }) => ({
        system,
        seed,
        prediction: own[at].prediction,
        rougeL: own[at].rougeL,
        smoothedBleu: own[at].smoothedBleu,
      })),
    }));
    return { report: writeReport(context, trials, scored, rows), rows };
  });
}
