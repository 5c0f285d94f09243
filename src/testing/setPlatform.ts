// Runs before every test file, and sets the platform, with the files in public/.
import { setPlatform } from '../platform/platform';

if (typeof location === 'undefined') {
  // The browser's tests must not bundle it.
  const path = '../platform/node';
  const { nodePlatform, tuneWebAssembly } = await import(/* @vite-ignore */ path);
  tuneWebAssembly();
  setPlatform(nodePlatform('public'));
} else {
  const { browserPlatform } = await import('../platform/browser');
  setPlatform(browserPlatform(new URL('/', location.href)));
}
