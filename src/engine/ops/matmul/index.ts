// The matrix product under every linear layer, with its fused epilogues.
import { perBackend } from '../../device';
import { matmulCpu } from './cpu';
import { matmulGpu } from './gpu';
import type { Product } from './types';

export const matmul = perBackend<[Product]>({ webgpu: matmulGpu, wasm: matmulCpu });
