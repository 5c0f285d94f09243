"""Prints what Transformers writes with an exported folder: generate.py FOLDER CODES.json."""

import json
import sys

from transformers import AutoTokenizer, EncoderDecoderModel

tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
model, loading = EncoderDecoderModel.from_pretrained(sys.argv[1], output_loading_info=True)
assert all("pooler" in name for name in loading["missing_keys"]), loading
texts = []
for code in json.load(open(sys.argv[2])):
    [ids] = model.generate(**tokenizer(" ".join(code.split()), truncation=True, return_tensors="pt"))
    texts.append(" ".join(tokenizer.decode(ids, skip_special_tokens=True).split()))
print(json.dumps(texts))
