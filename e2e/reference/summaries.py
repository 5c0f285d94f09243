"""Writes summaries with Transformers as the lab does: summaries.py FOLDER CODES.json.

FOLDER holds an exported model or adapter. docs/models.md points readers here.
"""

import json
import re
import sys
from pathlib import Path

import torch
from peft import PeftConfig, PeftModel
from transformers import (
    AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer, EncoderDecoderModel, GenerationConfig,
    TokenizersBackend,
)
from transformers.utils import has_file


def load_tokenizer(name, revision=None):
    """As tokenizer.json has it. AutoTokenizer builds one anew, and so splits SmolLM2's digits and T5's dashes otherwise."""
    kind = TokenizersBackend if has_file(name, "tokenizer.json", revision=revision) else AutoTokenizer
    return kind.from_pretrained(name, revision=revision)


def load_base(name, revision=None):
    """In f32, as the lab computes. One RoBERTa starts both the encoder and the decoder."""
    config = AutoConfig.from_pretrained(name, revision=revision)
    if config.model_type == "roberta":
        model = EncoderDecoderModel.from_encoder_decoder_pretrained(name, name, encoder_revision=revision, decoder_revision=revision)
    else:
        kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
        model, loading = kind.from_pretrained(name, revision=revision, dtype=torch.float32, output_loading_info=True)
        assert all("pooler" in key for key in loading["missing_keys"]), loading
    return model.eval(), load_tokenizer(name, revision)


def load(folder):
    """Returns the model, its tokenizer and the most tokens that it reads."""
    is_adapter = Path(folder, "adapter_config.json").exists()
    if is_adapter:
        config = PeftConfig.from_pretrained(folder)
        model, tokenizer = load_base(config.base_model_name_or_path, config.revision)
        own = json.loads(Path(folder, "docstring_lab.json").read_text())
    else:
        model, tokenizer = load_base(folder)
        own = model.config.docstring_lab
    model.generation_config = GenerationConfig.from_pretrained(folder)
    return PeftModel.from_pretrained(model, folder) if is_adapter else model, tokenizer, own["sourceTokens"]


def source_ids(config, tokenizer, code, most):
    """`code` has no docstring."""
    def encode(text, **options):
        return tokenizer(text, split_special_tokens=True, **options).input_ids

    if config.model_type == "encoder-decoder":
        code = " ".join(code.split())
    if config.is_encoder_decoder:
        return encode(code, truncation=True, max_length=most)
    name = re.search(r"def\s+(\w+)", code)[1]
    cue = encode(f'\n\n# With a docstring:\ndef {name}(...):\n    """', add_special_tokens=False)[-(most // 2):]
    return encode(code)[: most - len(cue)] + cue


def generated(model, ids, **settings):
    """The new tokens, and the one that ended them."""
    inputs = torch.tensor([ids])
    [output] = model.generate(input_ids=inputs, attention_mask=torch.ones_like(inputs), **settings).tolist()
    return output[1 if model.config.is_encoder_decoder else len(ids):]


def text_of(config, tokenizer, ids):
    text = tokenizer.decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)
    if not config.is_encoder_decoder:
        text = re.split(r'"""|[\r\n]', text)[0]
    # Python also counts a few control characters as white space, which JavaScript does not.
    return re.sub(r"[^\S\x1c-\x1f\x85]+", " ", text.replace("\ufffd", "")).strip(" ")


if __name__ == "__main__":
    model, tokenizer, most = load(sys.argv[1])
    outputs = [generated(model, source_ids(model.config, tokenizer, code, most)) for code in json.load(open(sys.argv[2]))]
    print(json.dumps([text_of(model.config, tokenizer, ids) for ids in outputs]))
