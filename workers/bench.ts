// Times one subject on one case.
import './setup';
import { expose } from 'comlink';
import { measure } from '../src/bench/measure';

const api = { measure };

export type BenchWorker = typeof api;
expose(api);
