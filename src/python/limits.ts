// Sizes past which code is not read, well above real use. docs/your-code.md lists them.
export const FUNCTION_CHARACTERS = 200_000;
/** What a file may hold besides comments, and tables of data, which are not parsed. */
export const CODE_CHARACTERS = 4_000_000;
