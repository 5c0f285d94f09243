// CodeXGLUE's languages. All but Python come only from tables, and are not parsed.

export const LANGUAGES = ['python', 'go', 'java', 'javascript', 'php', 'ruby'] as const;
export type Language = (typeof LANGUAGES)[number];

const OTHER_NAMES: Partial<Record<string, Language>> = {
  py: 'python',
  golang: 'go',
  js: 'javascript',
  mjs: 'javascript',
  rb: 'ruby',
};

/** By its name or its files' extension. */
export function languageNamed(text: string): Language | undefined {
  const name = text.trim().toLowerCase();
  const other = Object.hasOwn(OTHER_NAMES, name) ? OTHER_NAMES[name] : undefined;
  return LANGUAGES.find((language) => language === name) ?? other;
}

/** `#[` begins an attribute in PHP. */
const OPENING_COMMENTS = /^(?:\s*(?:\/\*[^]*?\*\/|(?:\/\/|#(?!\[)).*|=begin[^]*?\n=end))*/;
const COMMENT_MARKS = /^[ \t]*(?:\/\*+|\*(?!\/)|\/\/+|#+|=begin|=end) ?|[ \t]*\*+\/[ \t]*$/gm;
const NAME = /\bdef\s+(?:self\.)?([\w?!]+)|(?<![@\w$])(?!func\b|function\b)([\w$]+)\s*\(/;

export const withoutCommentMarks = (text: string): string => text.replace(COMMENT_MARKS, '').trim();

/** These languages keep a function's documentation in a comment above it, which the model must not see. */
export function readCommentedCode(text: string): {
  name: string;
  code: string;
  docstring: string | null;
} {
  const comment = OPENING_COMMENTS.exec(text)?.[0] ?? '';
  const code = text.slice(comment.length).trim();
  const [, ruby, other] = (NAME.exec(code) ?? []) as (string | undefined)[];
  return { name: ruby ?? other ?? '', code, docstring: withoutCommentMarks(comment) || null };
}
