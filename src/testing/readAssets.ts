// Runs before every test file, and shows it the files in public/.
import { fetchAssetsFrom, setAssetReader } from '../assets';

if (typeof location === 'undefined') {
  const { readFile } = await import(/* @vite-ignore */ `node:${'fs/promises'}`);
  setAssetReader((path) => readFile(`public/${path}`));
} else fetchAssetsFrom(new URL('/', location.href));
