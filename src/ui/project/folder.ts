// Writes a review's changes into the project's folder, by the File System Access API.
import { messageOf } from '../../errors';
import type { ChangedFile } from '../../writing/reviewFiles';
import { isCancellation } from '../workers';

const { showDirectoryPicker } = window as {
  showDirectoryPicker?: (options: { mode: 'readwrite' }) => Promise<FileSystemDirectoryHandle>;
};

/** Chrome and Edge can, and Firefox and Safari cannot. */
export const canWriteFolders = showDirectoryPicker !== undefined;

/** Undefined if the person cancels. */
export const pickFolderToWrite = async (): Promise<FileSystemDirectoryHandle | undefined> =>
  showDirectoryPicker?.call(window, { mode: 'readwrite' }).catch((error: unknown) => {
    if (isCancellation(error)) return undefined;
    throw error;
  });

async function fileAt(top: FileSystemDirectoryHandle, path: string): Promise<FileSystemFileHandle> {
  const names = path.split('/');
  let folder = top;
  for (const name of names.slice(0, -1)) folder = await folder.getDirectoryHandle(name);
  return folder.getFileHandle(names[names.length - 1]);
}

async function writeChange(
  top: FileSystemDirectoryHandle,
  { path, before, after }: ChangedFile,
): Promise<void> {
  const file = await fileAt(top, path).catch((cause: unknown) => {
    throw new Error(`it is not in ${top.name}`, { cause });
  });
  const bytes = await (await file.getFile()).arrayBuffer();
  const now = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  if (now === after) return;
  if (now !== before) throw new Error('it has changed since the folder was opened');
  // The browser writes to a copy, which takes the file's place when it is closed.
  const stream = await file.createWritable();
  await stream.write(after);
  await stream.close();
}

/** Resolves to what went wrong. A file is written only if it is as it was read. */
export async function writeChanges(
  top: FileSystemDirectoryHandle,
  changes: readonly ChangedFile[],
): Promise<string[]> {
  const faults: string[] = [];
  for (const change of changes)
    await writeChange(top, change).catch((error: unknown) =>
      faults.push(`${change.path}: ${messageOf(error)}`),
    );
  return faults;
}
