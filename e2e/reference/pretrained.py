"""Records what Transformers and bert-score compute.

pretrained.py fixtures          rewrites the small fixtures that `npm test` uses
pretrained.py real DATA FOLDER  does the same with real weights and CodeXGLUE's rows, into FOLDER
"""

import base64
import gzip
import json
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import bert_score
import sacrebleu
import torch
from huggingface_hub import snapshot_download
from rouge_score.rouge_scorer import RougeScorer
from small_model import END, PAD, START, batch_of, encoded
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoModel, AutoTokenizer, EncoderDecoderModel, RobertaConfig, RobertaForMaskedLM, RobertaTokenizer

PAIRS = [
    ("Return the user's name.", "Returns the name of the user."),
    ("Parse a URL (or path) &amp; split it, e.g. 1,000.5-2", "Parse a URL & split it into 1,000.5 parts"),
    ("Check if the café is open", "check whether snake_case names are valid"),
    ("Send the message to the server.", "Send the message to the server."),
    ("x", "Close the connection."),
]
TEXTS = [text for pair in PAIRS for text in pair] + ["def f(x):\n\treturn x  #  it's 日本 🙂\r\n  ", " don't  stop"]


def record(model_folder, scorer_folder, layer, texts):
    tokenizer = AutoTokenizer.from_pretrained(model_folder)
    sources = [tokenizer(text, truncation=True, max_length=12).input_ids for text in texts[:3]]
    batch = batch_of([dict(source=source, target=[END]) for source in sources])
    hidden = AutoModel.from_pretrained(model_folder)(batch["input_ids"], batch["attention_mask"]).last_hidden_state
    # bert-score asks for a space before each text, in a way that Transformers 5 ignores.
    scorer = AutoTokenizer.from_pretrained(scorer_folder, add_prefix_space=True)
    with patch.object(sys.modules["bert_score.score"], "get_tokenizer", return_value=scorer):
        scores = bert_score.score(*map(list, zip(*PAIRS)), model_type=str(scorer_folder), num_layers=layer)[2]
    return dict(
        texts=texts, ids=tokenizer(texts, add_special_tokens=False, split_special_tokens=True).input_ids,
        sources=sources, hidden=encoded(hidden[batch["attention_mask"]]),
        pairs=PAIRS, layer=layer, bertScores=scores.tolist(),
    )


def fixtures():
    # bert-score takes any model whose path holds "t5" for a T5, which a random suffix might.
    folder = Path(tempfile.gettempdir(), "docstring-lab-roberta")
    folder.mkdir(exist_ok=True)
    learner = ByteLevelBPETokenizer()
    learner.train_from_iterator(TEXTS, vocab_size=320, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    RobertaTokenizer(*learner.save_model(str(folder)), model_max_length=62).save_pretrained(folder)
    model = RobertaForMaskedLM(RobertaConfig(
        vocab_size=320, hidden_size=8, num_attention_heads=2, intermediate_size=8, num_hidden_layers=2,
        max_position_embeddings=64, type_vocab_size=1, initializer_range=0.3,
    ))
    model.save_pretrained(folder)
    torch.save(model.roberta.state_dict(), folder / "legacy.bin", _use_new_zipfile_serialization=False)
    torch.save(model.state_dict(), folder / "zipped.bin")
    names = ["config.json", "vocab.json", "merges.txt", "tokenizer.json", "model.safetensors", "legacy.bin", "zipped.bin"]
    files = {name: base64.b64encode((folder / name).read_bytes()).decode() for name in names}
    Path("src/model/fixtures/roberta.json").write_text(json.dumps(dict(record(folder, folder, 1, TEXTS), files=files)))

    predictions, references = zip(*PAIRS)
    Path("src/metrics/fixtures/references.json").write_text(json.dumps(dict(
        pairs=PAIRS,
        rougeL=[RougeScorer(["rougeL"]).score(b, a)["rougeL"].fmeasure for a, b in PAIRS],
        sacreBleu=sacrebleu.corpus_bleu(predictions, [references]).score,
    )))


def fetch(name):
    return snapshot_download(name, allow_patterns=["config.json", "vocab.json", "merges.txt", "tokenizer*.json", "model.safetensors"])


def real(data, folder):
    rows = [json.loads(line) for line in gzip.open(Path(data, "codexglue-test.jsonl.gz"))]
    texts = [text for row in rows for text in (row["code"], " ".join(row["code"].split()), row["docstring"])]
    base, large = fetch("FacebookAI/roberta-base"), fetch("FacebookAI/roberta-large")
    result = record(base, large, 17, texts)

    tokenizer = AutoTokenizer.from_pretrained(base)
    model = EncoderDecoderModel.from_encoder_decoder_pretrained(base, base).eval()
    model.config.update(dict(decoder_start_token_id=START, pad_token_id=PAD))
    targets = [tokenizer(row["docstring"], truncation=True, max_length=5).input_ids[1:] for row in rows[:3]]
    examples = [dict(source=source, target=target) for source, target in zip(result["sources"], targets)]
    batch = batch_of(examples)
    output = model(**batch)
    whole = str(Path(folder, "encoder-decoder"))
    model.save_pretrained(whole)
    tokenizer.save_pretrained(whole)
    result.update(base=base, large=large, whole=whole, examples=examples, loss=output.loss.item(), logits=encoded(output.logits[batch["labels"] != -100]))
    Path(folder, "pretrained.json").write_text(json.dumps(result))


if __name__ == "__main__":
    torch.manual_seed(1)
    torch.set_grad_enabled(False)
    dict(fixtures=fixtures, real=real)[sys.argv[1]](*sys.argv[2:])
