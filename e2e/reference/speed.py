"""Times the Python stack on the lab's benchmark cases, and prints rows in the shape of `bench --json`.

speed.py training      the thesis's recipe at CodeBERT's size: batch 8, padded to 256 and 64 tokens,
                       gradient checkpointing, and fp16 if there is a CUDA GPU
speed.py metrics FILE  rouge-score and sacrebleu on gzipped rows of {prediction, reference}
"""

import gzip
import json
import sys
import time


def per_second(work, runs):
    began = time.perf_counter()
    for _ in range(runs):
        work()
    return runs / (time.perf_counter() - began)


def training():
    import torch
    from transformers import EncoderDecoderConfig, EncoderDecoderModel, RobertaConfig

    cuda = torch.cuda.is_available()
    device = "cuda" if cuda else "cpu"
    stacks = [RobertaConfig(max_position_embeddings=258, hidden_dropout_prob=0, attention_probs_dropout_prob=0) for _ in range(2)]
    config = EncoderDecoderConfig.from_encoder_decoder_configs(*stacks, decoder_start_token_id=0, pad_token_id=1)
    model = EncoderDecoderModel(config).to(device).train()
    model.gradient_checkpointing_enable()
    optimizer, scaler = torch.optim.AdamW(model.parameters(), lr=1e-4), torch.amp.GradScaler(enabled=cuda)
    source, target = (torch.randint(4, 50_000, (8, length), device=device) for length in (256, 64))

    def step():
        with torch.autocast(device, torch.float16, enabled=cuda):
            loss = model(input_ids=source, labels=target).loss
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
        optimizer.zero_grad()
        loss.item()

    step()
    rate = per_second(step, 20 if cuda else 1)
    return torch.cuda.get_device_name() if cuda else "CPU", [dict(case="codebert/training", subject="pytorch", perSecond=rate)]


def metrics(path):
    import sacrebleu
    from rouge_score.rouge_scorer import RougeScorer

    rows = [json.loads(line) for line in gzip.open(path)]
    predictions, references = ([row[key] for row in rows] for key in ("prediction", "reference"))
    tools = {
        "rouge-score": lambda: list(map(RougeScorer(["rougeL"]).score, references, predictions)),
        "sacrebleu": lambda: sacrebleu.corpus_bleu(predictions, [references]),
    }
    return "CPU", [dict(case=f"{len(rows)} rows", subject=name, perSecond=per_second(work, 1)) for name, work in tools.items()]


adapter, results = dict(training=training, metrics=metrics)[sys.argv[1]](*sys.argv[2:])
print(json.dumps(dict(adapter=adapter, results=results)))
