export type Limits = Record<'maxNorm' | 'lossScale', number>;
