// The comparison's jobs, done by the same code that documents and trains in the lab.
import { beamSearch } from '../../decoding/beamSearch';
import { openChecked } from '../../doctor/openChecked';
import type { BackendName } from '../../engine/device';
import type { ModelFolder } from '../../model/files/folder';
import { openModel } from '../../model/files/open';
import type { LlamaArchitecture } from '../../model/llama/config';
import type { Example, Model } from '../../model/model';
import { buildModel } from '../../model/spec';
import { loadWeights } from '../../model/weights';
import { resolveExperiment } from '../../training/experiment/resolve';
import { planMemory } from '../../training/memoryPlan';
import { generationObjective } from '../../training/objectives/generation';
import { SEED, type Prepared } from '../cases';
import { trainingOn } from '../labTraining';
import { fetchOk, type LoraJob, type Writer, type WritingJob } from './jobs';
import { BASE_BITS, llamaBatch, llamaSpec, LORA_LEARNING_RATE, withLora } from './specs';

const PRECISION = `${BASE_BITS}-bit weights`;

function openServed(address: string) {
  const folder: ModelFolder = {
    label: address,
    async file(name) {
      const url = `${address}/${name}`;
      const { ok, headers } = await fetch(url, { method: 'HEAD' });
      if (!ok) return undefined;
      return {
        size: Number(headers.get('Content-Length')),
        async read(start, end) {
          const response = await fetchOk(url, { headers: { Range: `bytes=${start}-${end - 1}` } });
          return new Uint8Array(await response.arrayBuffer());
        },
      };
    },
  };
  return openModel({ folder, base: folder });
}

export async function openWriter(job: WritingJob): Promise<Writer> {
  await openChecked(job.backend);
  const saved = await openServed(job.model);
  const model = buildModel({ ...saved, baseBits: BASE_BITS });
  await loadWeights(model.parameters, saved.weights);
  const greedy = {
    beams: 1,
    maxTokens: job.newTokens,
    lengthPenalty: 1,
    repetitionPenalty: 1,
    earlyStopping: true,
  };
  const { endTokens } = saved.architecture as LlamaArchitecture;
  const stopping = { endIds: endTokens.toSorted((a, b) => a - b), minTokens: job.newTokens };
  return {
    precision: PRECISION,
    async write(prompts) {
      const sources = prompts.map(({ tokens }) => tokens);
      const found = await beamSearch(model, sources, greedy, stopping);
      return found.map(([best]) => saved.tokenizer.codec.spell(best.tokens));
    },
  };
}

const objectiveOf = (model: Model, train: Example[]) =>
  generationObjective(model, { train, validation: [] }, { contrastiveWeight: 0, temperature: 1 });

/** In the micro-batches that a run would choose. */
export async function prepareLora({ backend, model: address, batch }: LoraJob): Promise<Prepared> {
  await openChecked(backend);
  const saved = await openServed(address);
  const spec = withLora(saved);
  const experiment = resolveExperiment({
    preset: 'pretrained',
    data: {
      sourceTokens: Math.max(...batch.map(({ source }) => source.length)),
      targetTokens: Math.max(...batch.map(({ target }) => target.length)),
    },
  });
  const { memoryPlan } = await planMemory(spec, experiment);
  const model = buildModel(spec);
  await loadWeights(model.parameters, saved.weights, SEED);
  const { task, precision } = trainingOn(
    model,
    objectiveOf(model, batch),
    memoryPlan,
    LORA_LEARNING_RATE,
  );
  const checkpointed = memoryPlan.checkpointing ? ', checkpointed' : '';
  return { task, precision: `${PRECISION}, ${precision} adapters${checkpointed}` };
}

export async function prepareLlama(backend: BackendName): Promise<Prepared> {
  await openChecked(backend);
  const model = buildModel(llamaSpec());
  model.parameters.initialize(SEED);
  const memoryPlan = { half: false, checkpointing: false, microBatchTokens: Infinity };
  return trainingOn(model, objectiveOf(model, llamaBatch()), memoryPlan);
}
