// The exact GELU that RoBERTa uses. Its forward pass is an epilogue of the matrix product.
import { perBackend } from '../../device';
import { geluBackwardCpu } from './cpu';
import { geluBackwardGpu } from './gpu';

/** Turns the gradient of gelu(x) into the gradient of x, in place. */
export const geluBackward = perBackend({ webgpu: geluBackwardGpu, wasm: geluBackwardCpu });
