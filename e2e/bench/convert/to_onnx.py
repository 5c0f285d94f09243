"""SmolLM2 as an ONNX graph for Transformers.js.

The graph is built from ONNX Runtime's fused operators for attention, norms and quantised products. A
traced export would have none of them, and would time the exporter more than the library. Logits are
computed only for the last position.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

BLOCK = 32
MICROSOFT = "com.microsoft"
# The activations' type, and how the weights are stored: as floats, in blocks of so many bits, or "dynamic", which
# quantises the activations too.
VARIANTS = {
    "fp32": (np.float32, None),
    "fp16": (np.float16, None),
    "int8": (np.float32, "dynamic"),
    "q8": (np.float32, 8),
    "q8f16": (np.float16, 8),
    "q4": (np.float32, 4),
    "q4f16": (np.float16, 4),
}


class Graph:
    def __init__(self, variant):
        if variant not in VARIANTS:
            raise SystemExit(f"There is no ONNX variant {variant}. Choose from: {', '.join(VARIANTS)}.")
        self.dtype, self.storage = VARIANTS[variant]
        self.float_type = helper.np_dtype_to_tensor_dtype(np.dtype(self.dtype))
        self.nodes = []
        self.constants = []
        self.quantized = {}

    def constant(self, values, dtype=None):
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values, dtype or self.dtype), name))
        return name

    def ints(self, values):
        return self.constant(values, np.int64)

    def op(self, kind, *inputs, outputs=None, **attributes):
        """Returns the first output."""
        outputs = outputs or [f"{kind}{len(self.nodes)}"]
        self.nodes.append(helper.make_node(kind, inputs, outputs, **attributes))
        return outputs[0]

    def linear(self, x, weight):
        """`weight` is `[outputs, inputs]`."""
        if self.storage is None:
            return self.op("MatMul", x, self.constant(weight.T))
        if self.storage == "dynamic":
            return self.integer_linear(x, weight)
        outputs, inputs = weight.shape
        blocks = weight.reshape(outputs, -1, BLOCK)
        zero = 2 ** (self.storage - 1)
        scales = np.maximum(np.abs(blocks).max(2), 1e-12) / (zero - 1)
        levels = (np.round(blocks / scales[..., None]) + zero).astype(np.uint8)
        if self.storage == 4:
            levels = levels[..., 0::2] | levels[..., 1::2] << 4
        # Level 4 lets the runtime use integer dot products.
        return self.op(
            "MatMulNBits", x, self.constant(levels, np.uint8), self.constant(scales),
            K=inputs, N=outputs, bits=self.storage, block_size=BLOCK, accuracy_level=4, domain=MICROSOFT,
        )

    def integer_linear(self, x, weight):
        """With a scale for each token. ONNX Runtime's usual one for the whole tensor ruins SmolLM2's text."""
        op = self.op
        scale, zero = self.constant(1 / 127), self.constant(128, np.uint8)
        if x not in self.quantized:
            largest = op("Max", op("ReduceMax", op("Abs", x), self.ints([-1])), self.constant(1e-12))
            self.quantized[x] = op("QuantizeLinear", op("Div", x, largest), scale, zero), largest
        levels, largest = self.quantized[x]
        scales = np.maximum(np.abs(weight).max(1), 1e-12) / 127
        weight_levels = self.constant(np.round(weight.T / scales), np.int8)
        return op("Mul", op("MatMulIntegerToFloat", levels, weight_levels, scale, self.constant(scales), zero, domain=MICROSOFT), largest)

    def add_and_norm(self, x, residual, weight, epsilon):
        """Returns the norm of the sum, and the sum."""
        normed, total = (f"{name}{len(self.nodes)}" for name in ("normed", "sum"))
        self.op("SkipSimplifiedLayerNormalization", x, residual, self.constant(weight), outputs=[normed, "", "", total], epsilon=epsilon, domain=MICROSOFT)
        return normed, total


def attention_inputs(graph):
    """What GroupQueryAttention takes after the cache.

    It knows only padding on the right, so every row counts as full and a bias hides the padding on the
    left.
    """
    op, ints = graph.op, graph.ints
    batch = op("Shape", "attention_mask", end=1)
    total = op("Shape", "attention_mask", start=1)
    fresh = op("Shape", "input_ids", start=1)
    last_keys = op("Cast", op("Expand", op("Sub", total, ints([1])), batch), to=TensorProto.INT32)
    total_length = op("Cast", op("Squeeze", total), to=TensorProto.INT32)
    mask = op("Cast", op("Unsqueeze", "attention_mask", ints([1, 2])), to=graph.float_type)
    bias = op("Mul", op("Sub", mask, graph.constant(1)), graph.constant(1e4))
    bias = op("Expand", bias, op("Concat", batch, ints([1]), fresh, total, axis=0))
    return [last_keys, total_length, "", "", "", bias]


def write_onnx(path, config, weights, variant):
    graph = Graph(variant)
    op, linear = graph.op, graph.linear
    heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
    head_dim = config["hidden_size"] // heads
    epsilon = config["rms_norm_eps"]
    layers = config["num_hidden_layers"]
    table = weights["model.embed_tokens.weight"]
    norms = [weights[f"model.layers.{layer}.input_layernorm.weight"] for layer in range(layers)] + [weights["model.norm.weight"]]
    inputs = [
        helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["batch_size", "sequence_length"]),
        helper.make_tensor_value_info("position_ids", TensorProto.INT64, ["batch_size", "sequence_length"]),
        helper.make_tensor_value_info("attention_mask", TensorProto.INT64, ["batch_size", "total_sequence_length"]),
    ]
    outputs = [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch_size", 1, len(table)])]

    def cache(prefix, length, values):
        names = [f"{prefix}.key", f"{prefix}.value"]
        values.extend(helper.make_tensor_value_info(name, graph.float_type, ["batch_size", kv_heads, length, head_dim]) for name in names)
        return names

    shared = attention_inputs(graph)
    angles = np.outer(np.arange(config["max_position_embeddings"]), config["rope_theta"] ** -(np.arange(0, head_dim, 2) / head_dim))
    rotary = ["position_ids", graph.constant(np.cos(angles)), graph.constant(np.sin(angles))]
    residual = op("Gather", graph.constant(table), "input_ids")
    x = op("SimplifiedLayerNormalization", residual, graph.constant(norms[0]), epsilon=epsilon, axis=-1, stash_type=1)
    for layer in range(layers):
        def weight(module):
            return weights[f"model.layers.{layer}.{module}.weight"]

        q, k, v = (linear(x, weight(f"self_attn.{name}_proj")) for name in "qkv")
        # GroupQueryAttention can rotate too, but on WebGPU it then gets a batch of several rows wrong.
        q, k = (op("RotaryEmbedding", part, *rotary, domain=MICROSOFT) for part in (q, k))
        past = cache(f"past_key_values.{layer}", "past_sequence_length", inputs)
        present = cache(f"present.{layer}", "total_sequence_length", outputs)
        attended = op(
            "GroupQueryAttention", q, k, v, *past, *shared, outputs=[f"attended{layer}", *present],
            num_heads=heads, kv_num_heads=kv_heads, domain=MICROSOFT,
        )
        x, residual = graph.add_and_norm(linear(attended, weight("self_attn.o_proj")), residual, weight("post_attention_layernorm"), epsilon)
        gate = linear(x, weight("mlp.gate_proj"))
        hidden = op("Mul", op("Mul", gate, op("Sigmoid", gate)), linear(x, weight("mlp.up_proj")))
        x, residual = graph.add_and_norm(linear(hidden, weight("mlp.down_proj")), residual, norms[layer + 1], epsilon)
    last = op("Slice", x, graph.ints([-1]), graph.ints([2**31 - 1]), graph.ints([1]))
    op("Cast", linear(last, table), outputs=["logits"], to=TensorProto.FLOAT)

    model = helper.make_model(
        helper.make_graph(graph.nodes, variant, inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(MICROSOFT, 1)], ir_version=10,
    )
    data = path.with_name(f"{variant}.onnx_data")
    data.unlink(missing_ok=True)
    onnx.save_model(model, path, format="protobuf", save_as_external_data=True, location=data.name)
