/** The most tokens that each part of an example takes, beside its code. */
export const EXAMPLE_FRAME = { cue: 30, summary: 32, gap: 2 };

export const longestExample = (codeTokens: number): number =>
  codeTokens + EXAMPLE_FRAME.cue + EXAMPLE_FRAME.summary + EXAMPLE_FRAME.gap;
