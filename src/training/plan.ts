// The stages that an experiment goes through, in order, before any has run.
import type { Architecture } from '../model/architecture';
import { scheduleOf, seedsOf } from './experiment/resolve';
import type { EncoderSettings, Experiment } from './experiment/schema';
import type { StageView } from './run';
import { decodingWork, encoderWork, trainingWork, type Shape } from './work';

/** What the work of each stage is reckoned from. */
export interface Scale {
  architecture: Architecture;
  shape: Shape;
  train: number;
  test: number;
}

export const stageKey = (...parts: (string | number)[]): string => JSON.stringify(parts);

/** A state change is a line of code and a few values. */
const STATE_TOKENS = 32;

function contrastiveWork(
  { objective, pairs, epochs, source }: EncoderSettings,
  { architecture, shape, train }: Scale,
): number {
  const lengths = {
    'similar-code': [shape.source, shape.source],
    revisions: [shape.source, shape.source],
    'code-summary': [shape.source, shape.target],
    'state-changes': [STATE_TOKENS, STATE_TOKENS],
  };
  const count = source === null ? Math.min(pairs, train) : pairs;
  return (
    3 *
    count *
    epochs *
    lengths[objective].reduce((sum, tokens) => sum + encoderWork(architecture, tokens), 0)
  );
}

/** Without a scale, every stage's work is zero. */
export function planStages(experiment: Experiment, scale?: Scale): StageView[] {
  const views: StageView[] = [];
  const add = (
    key: string,
    kind: StageView['kind'],
    lane: string,
    title: string,
    work?: (scale: Scale) => number,
  ) =>
    views.push({
      key,
      kind,
      lane,
      title,
      work: scale && work ? work(scale) : 0,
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
        (at) => contrastiveWork(encoder, at),
      );
    }
    if (experiment.encoders.length > 0)
      add(stageKey(seed, 'probe'), 'score', lane('Encoders'), 'Retrieval');
    for (const arm of experiment.arms) {
      for (const phase of scheduleOf(experiment, arm)) {
        add(
          stageKey(seed, 'arm', arm.name, phase.name),
          'generative',
          lane(arm.name),
          phase.name,
          (at) => at.train * phase.epochs * trainingWork(at.architecture, at.shape, phase),
        );
      }
      add(
        stageKey(seed, 'decode', arm.name),
        'decode',
        lane(arm.name),
        'Beam search',
        (at) => at.test * decodingWork(at.architecture, at.shape, experiment.decoding.beams),
      );
    }
  }
  if (experiment.bertScore) add('bertScore', 'score', 'Score', 'BERTScore');
  add('report', 'score', 'Score', 'Metrics');
  return views;
}
