/** `wanted`, with a number after it if that is taken. */
export function uniqueName(wanted: string, taken: Iterable<string>, longest = Infinity): string {
  const names = new Set(taken);
  let name = wanted.slice(0, longest);
  for (let count = 2; names.has(name); count++) {
    const suffix = ` (${count})`;
    name = wanted.replace(/ \(\d+\)$/, '').slice(0, longest - suffix.length) + suffix;
  }
  return name;
}
