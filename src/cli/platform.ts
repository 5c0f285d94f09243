// Where the built command line finds its own files. It lies in dist/cli, beside the app.
import { fileURLToPath } from 'node:url';
import { tuneWebAssembly, nodePlatform } from '../platform/node';
import { setPlatform } from '../platform/platform';

export const APP_FOLDER = fileURLToPath(new URL(/* @vite-ignore */ '../app/', import.meta.url));

export function useNode(): void {
  tuneWebAssembly();
  setPlatform(nodePlatform(APP_FOLDER, new URL(/* @vite-ignore */ 'helper.js', import.meta.url)));
}
