// The values that each setting with a fixed choice may take, by the setting's name.
import { LANGUAGES } from '../../data/languages';
import { TARGETS } from '../../data/pairs';

export const CHOICES = {
  optimizer: ['adamw', 'adafactor'],
  objective: ['similar-code', 'state-changes', 'revisions', 'code-summary'],
  positives: ['tf-idf', 'sentence-model'],
  negatives: ['random', 'semi-hard', 'hardest', 'mined'],
  precision: ['auto', 'f32', 'f16'],
  target: TARGETS,
  language: LANGUAGES,
  selectBy: ['rougeL', 'smoothedBleu', 'retrievalMrr', 'loss'],
} as const;
