// The comparison's page. It only gives Playwright a worker to call.
import { wrap } from 'comlink';

const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
const failure = new Promise((_, reject) => {
  worker.onerror = ({ message }) => reject(new Error(message ?? 'the worker did not start'));
});
const api = wrap(worker);

window.call = (name, args) => Promise.race([api[name](...args), failure]);
