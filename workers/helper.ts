// A worker that does nothing but take shares of CPU kernels.
import { Helper, type Invitation } from '../src/engine/wasm/threads';

onmessage = ({ data }: MessageEvent<Invitation>) => {
  postMessage('ready');
  new Helper(data).serve();
};
