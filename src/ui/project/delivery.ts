// Takes what was accepted out of a review: as a patch, or into the project's folder.
import { reviews, type Review } from '../../writing/review';
import { download } from '../files';
import { counted } from '../format';
import { inWorker } from '../workers';
import { pickFolderToWrite, writeChanges } from './folder';
import { reviewJob } from './reviewer.svelte';

async function changesOf(review: Review, signal: AbortSignal) {
  const stored = (await reviews.get(review.name)) ?? review;
  return inWorker('data', (api) => api.reviewChanges(stored), signal);
}

export function savePatch(review: Review): Promise<void> {
  return reviewJob('Writing the patch', async ({ signal }) => {
    const { patch, refused } = await changesOf(review, signal);
    const name = patch && download('docstrings.patch', patch);
    if (refused.length > 0) throw new Error(`Not in the patch: ${refused.join('; ')}`);
    return name
      ? `To apply it, go to the folder that you opened, even if that lies below its repository's root, and run: git apply path/to/${name}`
      : 'Nothing would change, so there is no patch.';
  });
}

/** The browser asks for the folder again, as a page that has read one may not write to it. */
export function writeToFolder(review: Review): Promise<void> {
  return reviewJob('Writing to the folder', async ({ signal }) => {
    const folder = await pickFolderToWrite();
    if (!folder) return undefined;
    const { changed, refused } = await changesOf(review, signal);
    const faults = await writeChanges(folder, changed);
    const outcome = `Changed ${counted(changed.length - faults.length, 'file')} in ${folder.name}.`;
    if (refused.length + faults.length > 0)
      throw new Error(`${outcome} Not written: ${[...refused, ...faults].join('; ')}`);
    return `${outcome} Open the folder again to review more.`;
  });
}
