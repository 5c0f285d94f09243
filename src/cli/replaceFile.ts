// Changes a user's file so that no failure loses it.
import { open, readFile, rm, stat, writeFile } from 'node:fs/promises';

/**
 * The file is written in place, so that it keeps its owner, permissions and links. A copy of the old
 * text lies beside it meanwhile, in case of a crash or a full disk.
 */
export async function replaceFile(path: string, before: string, after: string): Promise<void> {
  if (!((await stat(path)).mode & 0o200)) throw new Error('it is read-only');
  if ((await readFile(path, 'utf8')) !== before)
    throw new Error('it changed in the meantime, so it is left as it is');
  const backup = `${path}.${process.pid}.orig`;
  const file = await open(path, 'r+');
  const put = async (text: string) => {
    const bytes = Buffer.from(text);
    if ((await file.write(bytes, 0, bytes.length, 0)).bytesWritten < bytes.length)
      throw new Error('the disk is full');
    await file.truncate(bytes.length);
  };
  try {
    await writeFile(backup, before, { mode: 0o600, flag: 'wx' });
    await put(after).catch(async (error: unknown) => {
      await put(before);
      await rm(backup);
      throw error;
    });
    await rm(backup);
  } finally {
    await file.close();
  }
}
