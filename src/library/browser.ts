// The library's entry in a page or a worker. It is built beside the app's index.html.
import { Hub } from '../data/hub/client';
import { browserPlatform } from '../platform/browser';
import { setPlatform } from '../platform/platform';
import { findModel } from '../training/findModel';
import { loaderFor, settings } from './functions';

// Through a variable, so that no bundler takes the folder for a file to copy.
const ownAddress = import.meta.url;

function site(): URL {
  const { assets } = settings;
  return assets
    ? new URL(String(assets).replace(/\/?$/, '/'), location.href)
    : new URL('.', ownAddress);
}

const usual = browserPlatform(site());
setPlatform({
  ...usual,
  // A page's own thread may not wait for others.
  cores: 'document' in globalThis ? 1 : usual.cores,
  readAsset: (path) => browserPlatform(site()).readAsset(path),
});

export { configure, readFunctions, score } from './functions';
export const loadModel = loaderFor((name) => findModel(name, new Hub(settings.hub)));
