"""Writes ONNX graphs by hand, so that they use the runtime's fused operators and hold nothing else.

Both graphs read one text, as rows of the word table. The reader's holds its weights, at 8 bits. The pretrained
model's holds none, and takes them as inputs under their names in the published file.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from encoder import HEADS, MOST_TOKENS, WIDTH, Layer, Reader

FUSED = "com.microsoft"


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.inputs = [helper.make_tensor_value_info("rows", TensorProto.FLOAT, [1, "tokens", WIDTH])]

    def node(self, operator: str, inputs: Sequence[str], domain: str = "", **attributes: object) -> str:
        name = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], None, None, domain, None, **attributes))
        return name

    def constant(self, values: Tensor | np.ndarray) -> str:
        name = f"c{len(self.constants)}"
        array = values.detach().numpy() if isinstance(values, Tensor) else values
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def input(self, name: str, rank: int) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * rank))
        return name

    def embeddings(self, weight: Callable[[str], str]) -> str:
        first = self.constant(np.array([0]))
        tokens = self.node("Shape", ["rows"], start=1, end=2)
        places = self.node("Slice", [weight("position_embeddings.weight"), first, tokens, first])
        kind = self.node("Gather", [weight("token_type_embeddings.weight"), first])
        summed = self.node("Add", [self.node("Add", ["rows", places]), kind])
        norm = [weight("LayerNorm.weight"), weight("LayerNorm.bias")]
        return self.node("LayerNormalization", [summed, *norm], epsilon=1e-12)

    def attention(self, parts: Sequence[str]) -> str:
        return self.node("MultiHeadAttention", parts, FUSED, num_heads=HEADS)

    def residual(self, hidden: str, change: str, norm: Sequence[str]) -> str:
        return self.node("SkipLayerNormalization", [change, hidden, *norm], FUSED, epsilon=1e-12)

    def save(self, outputs: dict[str, str], file: Path) -> None:
        self.nodes += [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", None]) for name in outputs]
        graph = helper.make_graph(self.nodes, file.stem, self.inputs, results, self.constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=8), file)


def write_reader(reader: Reader, file: Path) -> None:
    graph = Graph()

    def linear(hidden: str, weight: Tensor, bias: Tensor) -> str:
        # Weights use seven of their bits, since sums of pairs overflow on processors without VNNI.
        scales = weight.abs().amax(1) / 63
        rounded = (weight / scales[:, None]).round().T.contiguous().char()
        inputs = [hidden, graph.constant(rounded), graph.constant(scales), "", graph.constant(bias)]
        return graph.node("DynamicQuantizeMatMul", inputs, FUSED)

    def through(hidden: str, module: nn.Linear) -> str:
        return linear(hidden, module.weight, module.bias)

    def residual(hidden: str, change: str, norm: nn.LayerNorm) -> str:
        return graph.residual(hidden, change, [graph.constant(norm.weight), graph.constant(norm.bias)])

    def table(name: str) -> str:
        values = reader.encoder.pretrained.weights[f"embeddings.{name}"]
        return graph.constant(values[:MOST_TOKENS] if values.dim() == 2 else values)

    hidden = graph.embeddings(table)
    for layer in reader.encoder.layers:
        assert isinstance(layer, Layer)
        thirds = zip(layer.attend.weight.chunk(3), layer.attend.bias.chunk(3), strict=True)
        heard = graph.attention([linear(hidden, weight, bias) for weight, bias in thirds])
        hidden = residual(hidden, through(heard, layer.mix), layer.mixed)
        wide = graph.node("Gelu", [through(hidden, layer.widen)], FUSED)
        hidden = residual(hidden, through(wide, layer.narrow), layer.narrowed)

    def head(module: nn.Linear) -> str:
        return graph.node("MatMul", [hidden, graph.constant(module.weight.T.contiguous())])

    odds = graph.node("Add", [head(reader.polarity), graph.constant(reader.polarity.bias)])
    outputs = {"polarity": graph.node("Softmax", [odds]), "topic": head(reader.topic), "meaning": head(reader.meaning)}
    graph.save(outputs, file)


def write_pretrained(file: Path) -> None:
    graph = Graph()

    def linear(hidden: str, name: str) -> str:
        product = graph.node("FusedMatMul", [hidden, graph.input(f"{name}.weight", 2)], FUSED, transB=1)
        return graph.node("Add", [product, graph.input(f"{name}.bias", 1)])

    def residual(hidden: str, change: str, name: str) -> str:
        norm = [graph.input(f"{name}.LayerNorm.{kind}", 1) for kind in ("weight", "bias")]
        return graph.residual(hidden, linear(change, f"{name}.dense"), norm)

    hidden = graph.embeddings(lambda name: graph.input(f"embeddings.{name}", 1 if "LayerNorm" in name else 2))
    for layer in (f"encoder.layer.{number}" for number in range(12)):
        parts = [linear(hidden, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        hidden = residual(hidden, graph.attention(parts), f"{layer}.attention.output")
        wide = graph.node("Gelu", [linear(hidden, f"{layer}.intermediate.dense")], FUSED)
        hidden = residual(hidden, wide, f"{layer}.output")
    graph.save({"hidden": hidden}, file)
