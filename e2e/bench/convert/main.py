"""Lays out a Llama-style model for the comparison: its own files, and the formats that its peers read.

What the folder already has is kept.
"""

import argparse
import json
import shutil
from pathlib import Path

DESCRIPTIONS = ["config.json", "tokenizer.json", "tokenizer_config.json"]
WEIGHTS = "model.safetensors"


def find_source(model, random):
    if Path(model).is_dir():
        return Path(model)
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(model, allow_patterns=DESCRIPTIONS if random else [*DESCRIPTIONS, WEIGHTS]))


def write_random_weights(folder, path):
    import torch
    from safetensors.torch import save_file
    from transformers import AutoConfig, AutoModelForCausalLM

    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(folder))
    torch.manual_seed(1)
    weights = {name: torch.ones(p.shape) if p.dim() == 1 else 0.02 * torch.randn(p.shape) for name, p in model.named_parameters()}
    save_file({name: values.bfloat16() for name, values in weights.items()}, path, {"format": "pt"})


def read_config(folder):
    config = json.loads((folder / "config.json").read_text())
    unsupported = config.get("rope_scaling") or config.get("attention_bias") or config.get("mlp_bias")
    if config["model_type"] != "llama" or not config.get("tie_word_embeddings") or unsupported:
        raise SystemExit("Only a model like SmolLM2 converts: a Llama with a tied head, no biases and plain rotary positions.")
    return config


def read_weights(folder):
    from safetensors.torch import load_file

    return {name: values.float().numpy() for name, values in load_file(folder / WEIGHTS).items()}


def make(path, write):
    """An interrupted conversion leaves nothing under the final name."""
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    write(partial)
    partial.replace(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a name on the hub, or a folder")
    parser.add_argument("out", type=Path)
    parser.add_argument("formats", nargs="*", help="gguf, or variants that to_onnx.py names")
    parser.add_argument("--random", action="store_true", help="make up the weights, from the configuration alone")
    args = parser.parse_args()
    out = args.out

    if not (out / WEIGHTS).exists():
        source = find_source(args.model, args.random)
        out.mkdir(parents=True, exist_ok=True)
        for name in DESCRIPTIONS:
            shutil.copyfile(source / name, out / name)
        make(out / WEIGHTS, lambda path: write_random_weights(out, path) if args.random else shutil.copyfile(source / WEIGHTS, path))

    config = read_config(out)
    for name in args.formats:
        if name == "gguf":
            from to_gguf import write_gguf

            tokenizer = json.loads((out / "tokenizer.json").read_text(encoding="utf-8"))
            make(out / "q8_0.gguf", lambda path: write_gguf(path, config, read_weights(out), tokenizer))
        else:
            from to_onnx import write_onnx

            make(out / "onnx" / f"{name}.onnx", lambda path: write_onnx(path, config, read_weights(out), name))


main()
