// Checks or profiles the GPU.
import './setup';
import { expose } from 'comlink';
import { diagnose, profile } from '../src/doctor/examine';

const api = { diagnose, profile };

export type DoctorWorker = typeof api;
expose(api);
