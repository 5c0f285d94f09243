"""Times the Python stack on the lab's benchmark cases, and prints the results as JSON.

speed.py training JOB  a step of PyTorch, with PEFT for LoRA, on a job that e2e/bench/comparison.spec.ts wrote:
                       the lab's starting weights and batch, padded, with no gradient checkpointing
speed.py metrics FILE  rouge-score and sacrebleu on gzipped rows of {prediction, reference}
"""

import gzip
import json
import statistics
import sys
import time
from pathlib import Path

IGNORED = -100


def time_runs(work, seconds=0):
    """Runs for `seconds`, and at least once, as src/bench/timing.ts does. Returns the rate and the first output."""
    outputs, times = [], []
    while not times or sum(times) < seconds:
        began = time.perf_counter()
        outputs.append(work())
        times.append(time.perf_counter() - began)
    return 1 / statistics.median_low(times), outputs[0]


def load_model(job):
    from safetensors.torch import load_file
    from transformers import AutoConfig, AutoModelForCausalLM, EncoderDecoderModel

    if "lora" in job:
        from peft import LoraConfig, get_peft_model

        base = AutoModelForCausalLM.from_pretrained(job["base"]).float()
        model = get_peft_model(base, LoraConfig(r=job["lora"]["rank"], lora_alpha=job["lora"]["alpha"], target_modules="all-linear"))
    else:
        config = AutoConfig.for_model(**job["config"])
        model = EncoderDecoderModel(config) if config.is_encoder_decoder else AutoModelForCausalLM.from_config(config)
    weights = load_file(job["weights"])
    if "lora" in job:
        weights = {"base_model.model." + name.replace(".weight", ".default.weight"): values for name, values in weights.items()}
    unexpected = model.load_state_dict(weights, strict=False).unexpected_keys
    if unexpected:
        raise SystemExit(f"The model has no place for {unexpected[0]}.")
    return model.train()


def loss_function(model, batch, device):
    import torch

    def padded(rows, value):
        longest = max(map(len, rows))
        return torch.tensor([row + [value] * (longest - len(row)) for row in rows], device=device)

    def read(rows, pad):
        # Without a mask, attention can take its fastest kernel.
        is_ragged = len(set(map(len, rows))) > 1
        mask = padded([[1] * len(row) for row in rows], 0) if is_ragged else None
        return dict(input_ids=padded(rows, pad), attention_mask=mask, use_cache=False)

    config = model.config
    if config.is_encoder_decoder:
        inputs = read([row["source"] for row in batch], config.pad_token_id)
        inputs["decoder_input_ids"] = padded([[config.decoder_start_token_id, *row["target"][:-1]] for row in batch], config.pad_token_id)
        labels = padded([row["target"] for row in batch], IGNORED)
    else:
        inputs = read([row["source"] + row["target"][:-1] for row in batch], 0)
        labels = padded([[IGNORED] * (len(row["source"]) - 1) + row["target"] for row in batch], IGNORED)
    return lambda: torch.nn.functional.cross_entropy(model(**inputs).logits.flatten(0, 1), labels.flatten(), ignore_index=IGNORED)


def training(path):
    import torch

    job = json.loads(Path(path).read_text())
    device, half = job["device"], job["half"]
    if device == "cuda" and not torch.cuda.is_available():
        raise SystemExit("PyTorch finds no CUDA GPU.")
    torch.set_num_threads(job["threads"])
    model = load_model(job).to(device)
    loss_of_batch = loss_function(model, job["batch"], device)
    trainable = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trainable, lr=job["learningRate"], weight_decay=0, fused=True)
    scaler = torch.amp.GradScaler(device, enabled=half)

    def step():
        """As in the lab, a step whose gradients overflow is taken again."""
        while True:
            with torch.autocast(device, torch.float16, enabled=half):
                loss = loss_of_batch()
            scale = scaler.get_scale()
            scaler.scale(loss).backward()
            scaler.unscale_(optimizer)
            torch.nn.utils.clip_grad_norm_(trainable, job["clip"])
            scaler.step(optimizer)
            scaler.update()
            optimizer.zero_grad()
            if scaler.get_scale() >= scale or scale <= 1:
                return loss.item()

    first = step()
    rate, second = time_runs(step, job["seconds"])
    precision = f"{'f16 autocast' if half else 'f32'}, {'CUDA' if device == 'cuda' else 'CPU'}"
    return dict(perSecond=rate, checks=[first, second], precision=precision)


def metrics(path):
    import sacrebleu
    from rouge_score.rouge_scorer import RougeScorer

    rows = [json.loads(line) for line in gzip.open(path)]
    predictions, references = ([row[key] for row in rows] for key in ("prediction", "reference"))
    tools = {
        "rouge-score": lambda: list(map(RougeScorer(["rougeL"]).score, references, predictions)),
        "sacrebleu": lambda: sacrebleu.corpus_bleu(predictions, [references]),
    }
    return [dict(case=f"{len(rows)} rows", subject=name, perSecond=time_runs(work)[0]) for name, work in tools.items()]


print(json.dumps(dict(training=training, metrics=metrics)[sys.argv[1]](*sys.argv[2:])))
