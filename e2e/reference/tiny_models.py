"""Tiny models with random weights. Each has the options and the kind of tokenizer of a published one."""

import json
from functools import partial

import torch
from tokenizers import AddedToken, ByteLevelBPETokenizer, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers
from transformers import (
    LlamaConfig, LlamaForCausalLM, Qwen2Config, Qwen2ForCausalLM, Qwen3Config, Qwen3ForCausalLM,
    RobertaConfig, RobertaModel, RobertaTokenizer, T5Config, T5ForConditionalGeneration, TokenizersBackend,
)

FUNCTIONS = [
    ("def add(a, b):\n    return a + b", "Add two numbers."),
    ("def first(items):\n    for item in items:\n        return item", "Return the first item"),
    ("def is_even(n):\n\treturn n % 2 == 0  # it's 1234", "Check n (a number)."),
]
TEXTS = [f'{code}\n\n# With a docstring:\ndef f(...):\n    """{summary}"""\n' for code, summary in FUNCTIONS]
VOCABULARY = 352
SPLIT = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}%s| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"


def byte_level(splitter, use_regex, special):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([splitter, pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=use_regex)])
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    tokenizer.train_from_iterator(TEXTS, trainers.BpeTrainer(vocab_size=VOCABULARY - 8, special_tokens=special, initial_alphabet=alphabet))
    return tokenizer


def smollm_tokenizer(folder):
    tokenizer = byte_level(pre_tokenizers.Digits(individual_digits=True), True, ["<|endoftext|>", "<|im_start|>", "<|im_end|>"])
    TokenizersBackend(tokenizer_object=tokenizer).save_pretrained(folder)


def llama_tokenizer(folder):
    tokenizer = byte_level(pre_tokenizers.Split(Regex(SPLIT % "{1,3}"), "isolated"), False, ["<|begin_of_text|>", "<|end_of_text|>", "<|eot_id|>"])
    tokenizer.model.ignore_merges = True
    start = processors.TemplateProcessing(single="<|begin_of_text|> $A", special_tokens=[("<|begin_of_text|>", 0)])
    tokenizer.post_processor = processors.Sequence([processors.ByteLevel(trim_offsets=False), start])
    TokenizersBackend(tokenizer_object=tokenizer).save_pretrained(folder)


def qwen_tokenizer(folder):
    tokenizer = byte_level(pre_tokenizers.Split(Regex(SPLIT % ""), "isolated"), False, ["<|endoftext|>", "<|im_start|>", "<|im_end|>"])
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.post_processor = processors.ByteLevel(trim_offsets=False)
    tokenizer.add_tokens([AddedToken("<|fim_prefix|>", special=False, normalized=False)])
    TokenizersBackend(tokenizer_object=tokenizer).save_pretrained(folder)


def t5_tokenizer(folder):
    # The pieces are listed, since the library's trainer gives another vocabulary each time.
    words = ["▁", "▁def", "▁return", "▁item", "▁the", "▁number", "▁first", "▁Add", "ing", "en", "it"]
    pieces = [(piece, -3 - i / 16) for i, piece in enumerate(words + sorted(set("".join("".join(TEXTS).split()))))]
    special = ["<pad>", "</s>", "<unk>"]
    tokenizer = Tokenizer(models.Unigram([(token, 0.0) for token in special] + pieces, unk_id=2))
    tokenizer.add_special_tokens(special)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    tokenizer.decoder = decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 1)])
    TokenizersBackend(tokenizer_object=tokenizer).save_pretrained(folder)


def vocab_and_merges(*special):
    """As CodeT5 and CodeBERT have them, with no tokenizer.json."""
    def save(folder):
        learner = ByteLevelBPETokenizer()
        learner.train_from_iterator(TEXTS, vocab_size=VOCABULARY - 8, min_frequency=1, special_tokens=[*special, "<unk>", "<mask>"])
        RobertaTokenizer(*learner.save_model(str(folder))).save_pretrained(folder)
        (folder / "tokenizer.json").unlink()
    return save


def untied_t5(**options):
    """With a head of its own, as Flan-T5 has. T5Config's constructor ties it whatever it is told."""
    model = T5ForConditionalGeneration(T5Config(**options, tie_word_embeddings=False))
    model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight))
    model.config.tie_word_embeddings = False
    return model


def save_model(model, folder, **options):
    model.save_pretrained(folder, **options)


def save_pickled(model, folder):
    """As CodeT5 is published. Transformers writes only safetensors."""
    model.save_pretrained(folder)
    (folder / "model.safetensors").unlink()
    torch.save(model.state_dict(), folder / "pytorch_model.bin")


DECODER = dict(
    vocab_size=VOCABULARY, hidden_size=16, intermediate_size=12, num_hidden_layers=2, num_attention_heads=4,
    num_key_value_heads=2, max_position_embeddings=256, initializer_range=0.25, bos_token_id=0, eos_token_id=2,
)
T5 = dict(
    vocab_size=VOCABULARY, d_model=16, d_kv=4, d_ff=12, num_layers=2, num_heads=3, dropout_rate=0,
    relative_attention_num_buckets=8, relative_attention_max_distance=16, decoder_start_token_id=0,
)
# The lengths that positions are scaled from are short, so that the scaling shows within a prompt.
LLAMA_3 = dict(rope_type="llama3", factor=32.0, low_freq_factor=1.0, high_freq_factor=4.0, original_max_position_embeddings=16)
YARN = dict(type="yarn", factor=4.0, original_max_position_embeddings=64)

# A model, how its tokenizer is saved, and how it is saved itself.
MODELS = {
    "smollm2": (lambda: LlamaForCausalLM(LlamaConfig(**DECODER, rope_theta=1e5, rms_norm_eps=1e-5, tie_word_embeddings=True)).bfloat16(), smollm_tokenizer, save_model),
    "llama3": (
        lambda: LlamaForCausalLM(LlamaConfig(**{**DECODER, "eos_token_id": [1, 2]}, head_dim=8, rope_theta=5e5, rope_scaling=LLAMA_3)).bfloat16(),
        llama_tokenizer, partial(save_model, max_shard_size="12KB"),
    ),
    "qwen2": (lambda: Qwen2ForCausalLM(Qwen2Config(**DECODER, rope_theta=1e3, rope_scaling=YARN, tie_word_embeddings=True)).bfloat16(), qwen_tokenizer, save_model),
    "qwen3": (lambda: Qwen3ForCausalLM(Qwen3Config(**DECODER, head_dim=6, rope_theta=1e6, tie_word_embeddings=True)).bfloat16(), qwen_tokenizer, save_model),
    "t5": (lambda: T5ForConditionalGeneration(T5Config(**{**T5, "vocab_size": 96})), t5_tokenizer, save_model),
    "flan-t5": (
        lambda: untied_t5(**{**T5, "vocab_size": 96}, num_decoder_layers=1, feed_forward_proj="gated-gelu"),
        t5_tokenizer, save_model,
    ),
    "codet5": (
        lambda: T5ForConditionalGeneration(T5Config(**T5, bos_token_id=1, eos_token_id=2)).half(),
        vocab_and_merges("<pad>", "<s>", "</s>"), save_pickled,
    ),
    "codebert": (
        lambda: RobertaModel(RobertaConfig(
            vocab_size=VOCABULARY, hidden_size=8, num_attention_heads=2, intermediate_size=12, num_hidden_layers=2, type_vocab_size=1,
            max_position_embeddings=66, initializer_range=0.3, hidden_dropout_prob=0, attention_probs_dropout_prob=0,
        )),
        vocab_and_merges("<s>", "<pad>", "</s>"), save_model,
    ),
}


def save_tiny_model(name, folder):
    build, save_tokenizer, save = MODELS[name]
    model = build()
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.dim() == 1:
                parameter += 0.2 * torch.randn_like(parameter)
    save(model, folder)
    save_tokenizer(folder)
    for path in folder.glob("*.json"):
        path.write_text(json.dumps(json.loads(path.read_text()), separators=(",", ":"), ensure_ascii=False))
