// A worker that does nothing but take shares of CPU kernels.
import { Helper, type Invitation } from './threads';

onmessage = ({ data }: MessageEvent<Invitation>) => {
  postMessage('ready');
  new Helper(data).serve();
};
