// How a project lays out its docstrings.

export const STYLES = ['google', 'numpy', 'sphinx'] as const;
export type Style = (typeof STYLES)[number];

export interface Layout {
  style: Style;
  lineLength: number;
  /** Whether the docstring repeats the annotations of parameters, and of what is returned or yielded. */
  parameterTypes: boolean;
  resultTypes: boolean;
  /** In place of `resultTypes` for what is yielded, as pydoclint sets the two apart. */
  yieldTypes?: boolean;
  /** Whether a docstring of several lines begins under its quotes (ruff's D213). */
  summaryBelowQuotes?: boolean;
  /** Whether its last section is followed by a blank line (D413). */
  blankLastLine?: boolean;
  /** Whether it takes the place of a body that is only `pass` or `...` (PIE790). */
  replacesPlaceholder?: boolean;
}

/** PEP 8's line, which every linter allows. */
export const USUAL_LAYOUT: Layout = {
  style: 'google',
  lineLength: 79,
  parameterTypes: true,
  resultTypes: true,
};
