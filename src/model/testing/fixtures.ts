// The tiny models that e2e/reference/families.py has recorded, by name.
const files = import.meta.glob(['../fixtures/families/*.json', '!**/positions.json'], {
  eager: true,
  import: 'default',
});

export const TINY = Object.fromEntries(
  Object.entries(files).map(([path, record]) => [/([\w-]+)\.json$/.exec(path)[1], record]),
);
