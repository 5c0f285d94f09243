// A worker thread that does nothing but take shares of CPU kernels.
import { parentPort, workerData } from 'node:worker_threads';
import { Helper, type Invitation } from '../engine/wasm/threads';

parentPort?.postMessage('ready');
new Helper(workerData as Invitation).serve();
