"""Writes what Transformers computes for a small EncoderDecoderModel: small_model.py OUT.json.

The committed copy is src/model/fixtures/transformers.json.
"""

import base64
import copy
import json
import random
import sys

import torch
from transformers import Adafactor, EncoderDecoderConfig, EncoderDecoderModel, RobertaConfig

START, PAD, END = 0, 1, 2
ARCHITECTURE = dict(
    vocabulary=23, width=12, heads=3, feedForward=20, encoderLayers=3, decoderLayers=2,
    positions=20, epsilon=1e-5, dropout=0, preNorm=False, sharedEmbeddings=False, copyHead=False,
)
# Steps, and how many of the encoder's top layers learn during them.
SCHEDULE = [(7, 0), (7, 2), (6, "all")]
TRAINING = dict(learningRate=0.003, weightDecay=0.1, clip=1.0)
DECODINGS = [
    dict(beams=4, maxTokens=12, lengthPenalty=1.15, repetitionPenalty=1.05, earlyStopping=True),
    dict(beams=6, maxTokens=4, lengthPenalty=1.15, repetitionPenalty=1.1, earlyStopping=True),
    dict(beams=3, maxTokens=12, lengthPenalty=2.0, repetitionPenalty=1.5, earlyStopping=False),
]


def build():
    def config(layers):
        return RobertaConfig(
            vocab_size=ARCHITECTURE["vocabulary"], hidden_size=ARCHITECTURE["width"],
            num_attention_heads=ARCHITECTURE["heads"], intermediate_size=ARCHITECTURE["feedForward"],
            num_hidden_layers=layers, max_position_embeddings=ARCHITECTURE["positions"],
            type_vocab_size=1, layer_norm_eps=ARCHITECTURE["epsilon"], initializer_range=0.2,
            hidden_dropout_prob=0, attention_probs_dropout_prob=0,
        )

    both = EncoderDecoderConfig.from_encoder_decoder_configs(
        config(ARCHITECTURE["encoderLayers"]), config(ARCHITECTURE["decoderLayers"]),
        decoder_start_token_id=START, pad_token_id=PAD, eos_token_id=END,
    )
    model = EncoderDecoderModel(both)
    model.encoder.pooler = None
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.dim() == 1:
                parameter += 0.1 * torch.randn_like(parameter)
    return model


def draw_example():
    """The target is the first half of the source, backwards: learnable, but not at once."""
    words = [random.randrange(4, ARCHITECTURE["vocabulary"]) for _ in range(random.randint(1, 12))]
    return dict(source=[START, *words, END], target=[*words[: len(words) // 2][::-1], END])


def padded(rows, filler):
    longest = max(map(len, rows))
    return torch.tensor([row + [filler] * (longest - len(row)) for row in rows])


def batch_of(examples):
    ids = padded([example["source"] for example in examples], PAD)
    labels = padded([example["target"] for example in examples], -100)
    return dict(input_ids=ids, attention_mask=ids != PAD, labels=labels)


def encoded(tensor):
    return base64.b64encode(tensor.detach().numpy().astype("<f4").tobytes()).decode()


def weights_of(model, pick=lambda parameter: parameter):
    return {name: encoded(pick(parameter)) for name, parameter in model.named_parameters()}


def optimised(model, batch, make_optimizer):
    model = copy.deepcopy(model)
    groups = [
        dict(params=[p for p in model.parameters() if p.dim() > 1], weight_decay=TRAINING["weightDecay"]),
        dict(params=[p for p in model.parameters() if p.dim() == 1], weight_decay=0.0),
    ]
    optimizer = make_optimizer(groups, lr=TRAINING["learningRate"])
    for steps, top in SCHEDULE:
        model.encoder.requires_grad_(top == "all")
        if top not in (0, "all"):
            model.encoder.encoder.layer[-top:].requires_grad_(True)
        for _ in range(steps):
            model.zero_grad()
            model(**batch).loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), TRAINING["clip"])
            optimizer.step()
    return weights_of(model)


def searched(model, sources, settings):
    ids = padded(sources, PAD)
    output = model.generate(
        ids, attention_mask=ids != PAD, num_beams=settings["beams"],
        num_return_sequences=settings["beams"], max_new_tokens=settings["maxTokens"],
        length_penalty=settings["lengthPenalty"], repetition_penalty=settings["repetitionPenalty"],
        early_stopping=settings["earlyStopping"], return_dict_in_generate=True, output_scores=True,
        decoder_start_token_id=START, eos_token_id=END, pad_token_id=PAD,
    )
    rows = [row[1:] + [END] for row in output.sequences.tolist()]
    tokens = [row[: row.index(END)] for row in rows]
    return dict(settings=settings, tokens=tokens, scores=output.sequences_scores.tolist())


def main(path):
    # Some seeds give a gradient near zero, whose rounding both optimisers magnify past the tests' tolerance.
    random.seed(2)
    torch.manual_seed(2)
    torch.set_num_threads(1)
    # It learns in f64, so that every processor arrives at nearly the same weights.
    model = build().double()
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.005)
    for _ in range(400):
        model(**batch_of([draw_example() for _ in range(32)])).loss.backward()
        optimizer.step()
        model.zero_grad()
    model.float()

    examples = [draw_example() for _ in range(8)]
    batch = batch_of(examples)
    output = model(**batch)
    output.loss.backward()
    sources = [example["source"] for example in examples]
    fixture = dict(
        architecture=ARCHITECTURE, examples=examples, schedule=SCHEDULE, training=TRAINING,
        weights=weights_of(model), loss=output.loss.item(),
        hidden=encoded(output.encoder_last_hidden_state[batch["attention_mask"]]),
        logits=encoded(output.logits[batch["labels"] != -100]),
        gradients=weights_of(model, lambda parameter: parameter.grad),
        adamw=optimised(model, batch, torch.optim.AdamW),
        adafactor=optimised(
            model, batch,
            lambda groups, lr: Adafactor(groups, lr=lr, scale_parameter=False, relative_step=False),
        ),
        searches=[searched(model.eval(), sources, settings) for settings in DECODINGS],
    )
    with open(path, "w") as file:
        json.dump(fixture, file)


if __name__ == "__main__":
    main(sys.argv[1])
