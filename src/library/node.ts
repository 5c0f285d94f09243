// The library's entry in Node. Models are found as the command line finds them.
import { findOnDisk } from '../cli/diskModels';
import { useNode } from '../cli/platform';
import { loaderFor } from './functions';

useNode();

export { configure, readFunctions, score } from './functions';
export const loadModel = loaderFor(findOnDisk);
