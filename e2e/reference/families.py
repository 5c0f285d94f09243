"""Records what Transformers and PEFT compute for each family of model.

families.py tiny FOLDER       tiny random models; the committed copy is src/model/fixtures/families
families.py real DATA FOLDER  published weights, and CodeXGLUE's rows
"""

import base64
import gzip
import json
import re
import sys
import tempfile
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from small_model import encoded
from summaries import generated, load_base, source_ids, text_of
from tiny_models import FUNCTIONS, MODELS, TEXTS, save_tiny_model
from transformers import GenerationConfig, LlamaConfig
from transformers.modeling_rope_utils import ROPE_INIT_FUNCTIONS
from transformers.models.t5.modeling_t5 import T5Attention

SOURCE_TOKENS = 40
DECODINGS = [
    dict(beams=1, maxTokens=10, lengthPenalty=1.0, repetitionPenalty=1.0, earlyStopping=True),
    dict(beams=4, maxTokens=10, lengthPenalty=1.15, repetitionPenalty=1.05, earlyStopping=True),
]
TRAINING = dict(learningRate=0.003, weightDecay=0.1, clip=1.0, steps=20)
REAL = ["HuggingFaceTB/SmolLM2-135M-Instruct", "google-t5/t5-small", "google/flan-t5-small"]
# Of each gradient in full fine-tuning, this many values are kept, at even steps.
SAMPLED = 24


def prepared(folder):
    model, tokenizer = load_base(str(folder))
    if model.config.model_type == "encoder-decoder":
        model.config.update(dict(decoder_start_token_id=0, pad_token_id=1, eos_token_id=2))
    config = model.config
    ends = config.eos_token_id if isinstance(config.eos_token_id, list) else [config.eos_token_id]
    if not config.is_encoder_decoder:
        spelled = tokenizer.batch_decode([[id] for id in range(len(tokenizer))])
        ends = sorted({*ends, *(id for id, text in enumerate(spelled) if re.search(r'"""|[\r\n]', text))})
    model.generation_config = GenerationConfig(
        eos_token_id=ends, pad_token_id=ends[0], decoder_start_token_id=getattr(config, "decoder_start_token_id", None),
        min_new_tokens=0 if config.is_encoder_decoder else 1,
    )
    return model, tokenizer


def example_of(config, tokenizer, code, summary, most):
    if config.model_type == "t5":
        target = tokenizer(summary).input_ids
    elif config.is_encoder_decoder:
        target = tokenizer(summary).input_ids[1:]
    else:
        target = tokenizer(summary + '"""', add_special_tokens=False).input_ids
    return dict(source=source_ids(config, tokenizer, code, most), target=target)


def forward(model, examples):
    """The logits of each target token and their mean loss, one example at a time, so that nothing is padded."""
    rows, total = [], 0
    for example in examples:
        source, target = example["source"], example["target"]
        if model.config.is_encoder_decoder:
            output = model(input_ids=torch.tensor([source]), labels=torch.tensor([target]))
            rows.append(output.logits[0])
        else:
            output = model(input_ids=torch.tensor([source + target]), labels=torch.tensor([[-100] * len(source) + target]))
            rows.append(output.logits[0, len(source) - 1 : -1])
        total += output.loss * len(target)
    return torch.cat(rows), total / sum(map(len, rows))


def searches(model, tokenizer, examples):
    def search(settings):
        options = dict(num_beams=settings["beams"], max_new_tokens=settings["maxTokens"], repetition_penalty=settings["repetitionPenalty"])
        if settings["beams"] > 1:
            options.update(length_penalty=settings["lengthPenalty"], early_stopping=settings["earlyStopping"])
        tokens = [generated(model, example["source"], **options) for example in examples]
        return dict(settings=settings, tokens=tokens, texts=[text_of(model.config, tokenizer, ids) for ids in tokens])
    return [search(settings) for settings in DECODINGS]


def record_inference(model, tokenizer, texts, functions, most, stride):
    """Every `stride`-th logit is kept."""
    examples = [example_of(model.config, tokenizer, *function, most) for function in functions]
    with torch.no_grad():
        logits, loss = forward(model, examples)
    return dict(
        texts=texts, ids=tokenizer(texts, add_special_tokens=False, split_special_tokens=True).input_ids,
        functions=functions, sourceTokens=most, examples=examples, endIds=model.generation_config.eos_token_id,
        stride=stride, logits=encoded(logits.flatten()[::stride]), loss=loss.item(), searches=searches(model, tokenizer, examples),
    )


def files_in(folder):
    return {path.name: base64.b64encode(path.read_bytes()).decode() for path in sorted(folder.iterdir()) if path.is_file() and path.suffix != ".md"}


def record_lora(model, tokenizer, examples, name, folder):
    """An adapter's gradients, and the adapter and its outputs after some steps of AdamW."""
    is_roberta = model.config.model_type == "encoder-decoder"
    config = LoraConfig(
        r=2, lora_alpha=6, init_lora_weights=False,
        task_type="SEQ_2_SEQ_LM" if model.config.is_encoder_decoder else "CAUSAL_LM",
        target_modules=r".*\.layer\.\d+\.(?!crossattention).*(query|key|value|dense)" if is_roberta else "all-linear",
        modules_to_save=["crossattention", "lm_head.dense", "lm_head.layer_norm"] if is_roberta else None,
    )
    model = get_peft_model(model, config).eval()
    model.peft_config["default"].base_model_name_or_path = name

    def saved(stage):
        model.save_pretrained(folder / stage, save_embedding_layers=False)
        return files_in(folder / stage)

    start = saved("start")
    forward(model, examples)[1].backward()
    gradients = {key: parameter if parameter.grad is None else parameter.grad for key, parameter in model.named_parameters()}
    gradients = get_peft_model_state_dict(model, state_dict=gradients, save_embedding_layers=False)
    trainable = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW([
        dict(params=[p for p in trainable if p.dim() > 1], weight_decay=TRAINING["weightDecay"]),
        dict(params=[p for p in trainable if p.dim() == 1], weight_decay=0.0),
    ], lr=TRAINING["learningRate"])
    for _ in range(TRAINING["steps"]):
        model.zero_grad()
        forward(model, examples)[1].backward()
        torch.nn.utils.clip_grad_norm_(trainable, TRAINING["clip"])
        optimizer.step()
    return dict(
        start=start, gradients={key: encoded(value) for key, value in gradients.items()}, training=TRAINING,
        trained=saved("trained"), searches=searches(model, tokenizer, examples),
    )


def record_tiny(name, folder):
    torch.manual_seed(1)
    save_tiny_model(name, folder / name)
    model, tokenizer = prepared(folder / name)
    record = record_inference(model, tokenizer, TEXTS + ["x = 'café 日本'  \r\n\t12345"], FUNCTIONS, SOURCE_TOKENS, 7)
    examples = record["examples"]
    forward(model, examples)[1].backward()
    gradients = {key: p.grad.flatten() for key, p in model.named_parameters() if p.grad is not None}
    record["gradients"] = {key: encoded(values[:: max(1, len(values) // SAMPLED)]) for key, values in gradients.items()}
    model.zero_grad()
    return dict(record, sampled=SAMPLED, files=files_in(folder / name), lora=record_lora(model, tokenizer, examples, name, folder))


def record_positions():
    """At the published sizes of Llama 3.2, Qwen2.5 with YaRN, and T5."""
    def rope(head_dim, rope_theta, scaling):
        config = dict(head_dim=head_dim, rope_theta=rope_theta, rope_scaling=scaling, max_position_embeddings=131072)
        frequencies, scale = ROPE_INIT_FUNCTIONS[scaling["rope_type"]](LlamaConfig(**config), "cpu")
        return dict(config=config, frequencies=frequencies.tolist(), scale=scale)

    offsets = torch.arange(-200, 201)
    return dict(
        rope=[
            rope(64, 5e5, dict(rope_type="llama3", factor=32.0, low_freq_factor=1.0, high_freq_factor=4.0, original_max_position_embeddings=8192)),
            rope(128, 1e6, dict(rope_type="yarn", factor=4.0, original_max_position_embeddings=32768)),
            rope(64, 1e5, dict(rope_type="linear", factor=4.0)),
        ],
        buckets={side: T5Attention._relative_position_bucket(offsets, side == "encoder").tolist() for side in ["encoder", "decoder"]},
    )


def tiny(out):
    Path(out).mkdir(parents=True, exist_ok=True)
    Path(out, "positions.json").write_text(json.dumps(record_positions()))
    for name in MODELS:
        with tempfile.TemporaryDirectory() as folder:
            Path(out, f"{name}.json").write_text(json.dumps(record_tiny(name, Path(folder))))


def fetch(name):
    return snapshot_download(name, allow_patterns=["config.json", "*token*.json", "generation_config.json", "model.safetensors"], ignore_patterns=["*/*"])


def real(data, out):
    rows = [json.loads(line) for line in gzip.open(Path(data, "codexglue-test.jsonl.gz"))]
    texts = [row[column] for row in rows for column in ("code", "docstring")]
    short = [row for row in rows if len(row["code"]) < 260 and row["code"].count('"""') == 2 and "\n" not in row["docstring"]][:2]
    functions = [(re.sub(r'""".*?"""\s*', "", row["code"], flags=re.S), row["docstring"]) for row in short]
    records = {}
    for name in REAL:
        folder = fetch(name)
        records[name] = dict(record_inference(*prepared(folder), texts, functions, 64, 1), folder=folder)
    Path(out, "families.json").write_text(json.dumps(dict(models=records, large=fetch("HuggingFaceTB/SmolLM2-360M-Instruct"))))


if __name__ == "__main__":
    dict(tiny=tiny, real=real)[sys.argv[1]](*sys.argv[2:])
