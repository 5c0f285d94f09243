// The model that an experiment trains. Finding it fetches no weights but an adapter's.
import type { Hub } from '../data/hub/client';
import type { Adapter } from '../model/declarations';
import type { ModelConfig } from '../model/files/config';
import { openConfig } from '../model/files/open';
import { planAdapter } from '../model/lora';
import type { LoraSettings } from '../model/loraSettings';
import { roberta } from '../model/roberta';
import { FIRST_POSITION, robertaSchema } from '../model/roberta/config';
import { buildModel, resized } from '../model/spec';
import { exampleTokensOf, scheduleOf } from './experiment/resolve';
import type { Experiment } from './experiment/schema';
import { findModel } from './findModel';

function fromScratch({ model, data, decoding }: Experiment): ModelConfig {
  const positions =
    FIRST_POSITION + Math.max(data.sourceTokens, data.targetTokens + 1, decoding.maxTokens);
  const architecture = robertaSchema.strip().parse({ ...model, positions, epsilon: 1e-5 });
  return { family: roberta, architecture, newModules: [], json: {}, storedBits: 32 };
}

/** An adapter that the experiment starts from goes on training, so it must fit within the new one. */
function adapterOf(
  config: ModelConfig,
  lora: LoraSettings | null,
  label: string,
): Adapter | undefined {
  const { adapter: earlier, newModules } = config;
  const modulesToSave = [...new Set([...newModules, ...(earlier?.modulesToSave ?? [])])];
  if (!lora) return earlier && { ...earlier, modulesToSave };
  const adapter = planAdapter(config, lora, modulesToSave);
  if (!earlier) return adapter;
  const fits =
    earlier.rank === adapter.rank &&
    earlier.alpha === adapter.alpha &&
    earlier.targetModules.every((module) => adapter.targetModules.includes(module));
  if (!fits)
    throw new Error(
      `${label} is an adapter of rank ${earlier.rank} and alpha ${earlier.alpha} that does not fit model.lora. Set model.lora to null to go on training it as it is.`,
    );
  return adapter;
}

function checkSchedules(config: ModelConfig, experiment: Experiment): void {
  const { parameters } = buildModel(config);
  for (const phase of experiment.arms.flatMap((arm) => scheduleOf(experiment, arm))) {
    parameters.unfreezeTopLayers(phase.unfreezeTopLayers);
    if (parameters.trainable.length === 0)
      throw new Error(
        `The stage "${phase.name}" freezes every layer that has an adapter. Raise its unfreezeTopLayers, or adapt higher layers.`,
      );
  }
}

async function configure(experiment: Experiment, hub: Hub): Promise<ModelConfig> {
  const { model, data } = experiment;
  if (model.pretrained === null) return fromScratch(experiment);
  const found = await findModel(model.pretrained, hub);
  const { label } = found.folder;
  const saved = await openConfig(found);
  const { family, architecture } = saved;

  const limits = family.limits(architecture);
  if (
    data.sourceTokens + exampleTokensOf(experiment) > limits.source ||
    data.targetTokens > limits.target
  )
    throw new Error(
      `${label} reads at most ${limits.source} tokens, and writes ${limits.target}. Lower data.sourceTokens or data.targetTokens.`,
    );
  const adapter = adapterOf(saved, model.lora, label);
  const layers = (stack: 'encoderLayers' | 'decoderLayers') => {
    const count = model[stack] ?? architecture[stack];
    if (count > architecture[stack])
      throw new Error(`model.${stack} is more than the ${architecture[stack]} that ${label} has.`);
    if (adapter && count < architecture[stack])
      throw new Error(`An adapter needs every layer of its base. Set model.${stack} to null.`);
    return count;
  };
  const config = {
    ...resized(saved, {
      encoderLayers: layers('encoderLayers'),
      decoderLayers: layers('decoderLayers'),
      dropout: model.dropout ?? architecture.dropout,
    }),
    adapter,
    baseBits: adapter && (model.lora?.baseBits ?? saved.baseBits ?? saved.storedBits),
  };
  checkSchedules(config, experiment);
  return config;
}

export async function modelConfigOf(experiment: Experiment, hub: Hub): Promise<ModelConfig> {
  const config = await configure(experiment, hub);
  if (experiment.data.target === 'sections' && config.family.task !== 'CAUSAL_LM')
    throw new Error(
      'The target "sections" needs a pretrained decoder, such as SmolLM2. Choose one, or another data.target.',
    );
  if (exampleTokensOf(experiment) > 0 && config.family.task !== 'CAUSAL_LM')
    throw new Error(
      'Examples in prompts need a pretrained decoder, such as SmolLM2. Choose one as model.pretrained, or set examples to null in the arms and stages.',
    );
  return config;
}
