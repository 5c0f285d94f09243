// The stages that an experiment goes through, in order, before any has run.
import type { SequenceLengths } from '../model/family';
import type { ModelSpec } from '../model/spec';
import { exampleTokensOf, scheduleOf, seedsOf } from './experiment/resolve';
import type { Arm, EncoderSettings, Experiment, Phase } from './experiment/schema';
import type { StageView } from './run';
import { contrastiveWork, countSteps, decodingWork, poolingWork, trainingWork } from './work';

/** What the work of each stage is reckoned from. */
export interface Scale {
  spec: ModelSpec;
  /** The means. */
  lengths: SequenceLengths;
  train: number;
  validation: number;
  test: number;
}

export const stageKey = (...parts: (string | number)[]): string => JSON.stringify(parts);

/** A state change is a line of code and a few values. */
const STATE_TOKENS = 32;

const pairsFor = ({ pairs, source }: EncoderSettings, { train }: Scale) =>
  source === null ? Math.min(pairs, train) : pairs;

function encoderWork(encoder: EncoderSettings, scale: Scale): number {
  const { objective, epochs, negatives } = encoder;
  const { spec, lengths } = scale;
  const sides = {
    'similar-code': [lengths.source, lengths.source],
    revisions: [lengths.source, lengths.source],
    'code-summary': [lengths.source, lengths.target],
    'state-changes': [STATE_TOKENS, STATE_TOKENS],
  };
  const count = pairsFor(encoder, scale);
  return (
    (negatives === 'mined' ? 2 : 1) *
    count *
    epochs *
    sides[objective].reduce((sum, tokens) => sum + contrastiveWork(spec, tokens), 0)
  );
}

const validationWork = ({ spec, lengths, validation }: Scale) =>
  validation * decodingWork(spec, lengths, 1);

/** Each function is embedded as it is and with its variables renamed, and so is its summary. */
const probeWork = ({ retrievalRows }: Experiment, { spec, lengths, test }: Scale) =>
  Math.min(retrievalRows, test) *
  (2 * poolingWork(spec, lengths.source) + poolingWork(spec, lengths.target));

/** Examples take about this share of the most that they may. */
const EXAMPLE_FILL = 0.65;

function lengthsWith(
  experiment: Experiment,
  { examples }: Arm | Phase,
  { lengths }: Scale,
): SequenceLengths {
  if (examples === null) return lengths;
  return { ...lengths, source: lengths.source + EXAMPLE_FILL * exampleTokensOf(experiment) };
}

export type PlannedStage = StageView & { /** Of the optimiser. */ steps: number };

/** Without a scale, every stage's work is zero. */
export function planStages(experiment: Experiment, scale?: Scale): PlannedStage[] {
  const views: PlannedStage[] = [];
  const add = (
    key: string,
    kind: StageView['kind'],
    lane: string,
    title: string,
    work?: (scale: Scale) => number,
    steps?: (scale: Scale) => number,
  ) =>
    views.push({
      key,
      kind,
      lane,
      title,
      work: scale && work ? work(scale) : 0,
      steps: scale && steps ? steps(scale) : 0,
      status: 'waiting',
      done: 0,
      total: 1,
      seconds: 0,
    });

  add('data', 'prepare', 'Prepare', 'Data');
  add(
    'model',
    'prepare',
    'Prepare',
    experiment.model.pretrained ? 'Pretrained weights' : 'Tokenizer',
  );
  for (const seed of seedsOf(experiment)) {
    const lane = (name: string) => (experiment.repeats > 1 ? `${name}, seed ${seed}` : name);
    for (const encoder of experiment.encoders) {
      add(
        stageKey(seed, 'encoder', encoder.name),
        'contrastive',
        lane('Encoders'),
        encoder.name,
        (at) => encoderWork(encoder, at),
        (at) => countSteps(pairsFor(encoder, at), encoder),
      );
    }
    if (experiment.encoders.length > 0)
      add(
        stageKey(seed, 'probe'),
        'score',
        lane('Encoders'),
        'Retrieval',
        (at) => (1 + experiment.encoders.length) * probeWork(experiment, at),
      );
    // Arms that begin alike share those stages, which only the first of them runs.
    const begun = new Set<string>();
    for (const arm of experiment.arms) {
      const schedule = scheduleOf(experiment, arm);
      for (const [place, phase] of schedule.entries()) {
        const beginning = JSON.stringify([arm.encoder, schedule.slice(0, place + 1)]);
        const share = begun.has(beginning) ? 0 : 1;
        begun.add(beginning);
        add(
          stageKey(seed, 'arm', arm.name, phase.name),
          'generative',
          lane(arm.name),
          phase.name,
          (at) =>
            share *
            (at.train *
              phase.epochs *
              trainingWork(at.spec, lengthsWith(experiment, phase, at), phase) +
              phase.validations * validationWork(at)),
          (at) => share * countSteps(at.train, phase),
        );
      }
      add(
        stageKey(seed, 'decode', arm.name),
        'decode',
        lane(arm.name),
        'Beam search',
        (at) =>
          at.test *
            decodingWork(at.spec, lengthsWith(experiment, arm, at), experiment.decoding.beams) +
          2 * validationWork(at) +
          probeWork(experiment, at),
      );
      if (experiment.sweepPoint)
        add(
          stageKey(seed, 'validate', arm.name),
          'decode',
          lane(arm.name),
          'Validation scores',
          (at) =>
            at.validation *
            decodingWork(at.spec, lengthsWith(experiment, arm, at), experiment.decoding.beams),
        );
    }
  }
  if (experiment.bertScore) add('bertScore', 'score', 'Score', 'BERTScore');
  add('report', 'score', 'Score', 'Metrics');
  return views;
}

/** From the pace so far. Undefined until there is one. */
export function secondsLeft(stages: readonly StageView[]): number | undefined {
  let seconds = 0;
  let worked = 0;
  let left = 0;
  for (const stage of stages.filter(({ work }) => work > 0)) {
    const share = stage.status === 'waiting' ? 0 : stage.done / stage.total;
    seconds += stage.seconds;
    worked += share * stage.work;
    left += (1 - share) * stage.work;
  }
  return seconds > 1 && worked > 0 ? (left * seconds) / worked : undefined;
}
