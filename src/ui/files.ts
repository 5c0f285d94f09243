// Files in and out of the page.
import type { Picked } from '../../workers/setup';

export const pickedFrom = (files: Iterable<File>): Picked[] =>
  Array.from(files, (file) => ({ path: file.webkitRelativePath || file.name, file }));

async function filesUnder(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => {
      (entry as FileSystemFileEntry).file(resolve, reject);
    });
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => {
      reader.readEntries(resolve, reject);
    });
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(filesUnder))));
  }
}

export async function droppedFiles({ items, files }: DataTransfer): Promise<Picked[]> {
  const entries = Array.from(items, (item) => item.webkitGetAsEntry()).filter(
    (entry) => entry !== null,
  );
  return entries.length > 0
    ? (await Promise.all(entries.map(filesUnder))).flat()
    : pickedFrom(files);
}

/** Returns the name that the file is given. */
export function download(name: string, content: Blob | string): string {
  const safe = name.replace(/[^\p{L}\p{N}.]+/gu, '-');
  const url = URL.createObjectURL(typeof content === 'string' ? new Blob([content]) : content);
  Object.assign(document.createElement('a'), {
    href: url,
    download: safe,
  }).click();
  setTimeout(() => {
    URL.revokeObjectURL(url);
  }, 60_000);
  return safe;
}
