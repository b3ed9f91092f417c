"""The pretrained BERT encoder, and the reader that is fine-tuned from some of its layers."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
WIDTH, HEADS, INNER = 384, 12, 1536
# The length of a stored vector.
DIMENSIONS = 128
MOST_TOKENS = 128
# The layers that are kept. Dropping the others moves the pretrained embedding least.
KEPT_LAYERS = (0, 1, 3, 4, 7, 8, 10, 11)
# The lowest layers stay as they are, which keeps the languages aligned and spares a fifth of the work.
FROZEN_LAYERS = 2
# The others keep this many of their feed-forward units.
KEPT_UNITS = 1152
# A token is plain text, or part of praise, of a complaint or of a mere mention.
NONE, PRAISE, COMPLAINT, MENTION = range(4)


def pretrained_file(name: str) -> Path:
    folder = os.environ.get("COMPSET_MODEL_DIR")
    return Path(folder, name) if folder else Path(hf_hub_download(BASE, name, revision=REVISION))


@dataclass
class Batch:
    """The tokens of several texts, end to end, so that no work is spent on padding."""

    ids: Tensor
    # For each token: its text, its place in that text, and the characters that it covers.
    text: Tensor
    position: Tensor
    start: Tensor
    end: Tensor
    # Which places of a padded table of texts by positions hold a token.
    filled: Tensor

    def padded(self, values: Tensor) -> Tensor:
        table = values.new_zeros(*self.filled.shape, *values.shape[1:])
        return table.index_put((self.text, self.position), values)

    def sums(self, values: Tensor) -> Tensor:
        return values.new_zeros(len(self.filled), values.shape[1]).index_add(0, self.text, values)

    def within(self, text: int, start: int, end: int) -> Tensor:
        return (self.text == text) & (self.end > self.start) & (self.start < end) & (self.end > start)


class Pretrained:
    def __init__(self) -> None:
        self.weights = load_file(pretrained_file("model.safetensors"))
        self.tokenizer = Tokenizer.from_file(str(pretrained_file("tokenizer.json")))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MOST_TOKENS)

    def batch(self, texts: Sequence[str]) -> Batch:
        encoded = [self.tokenizer.encode(text) for text in texts]
        rows = [
            (token, text, position, *one.offsets[position])
            for text, one in enumerate(encoded)
            for position, token in enumerate(one.ids)
        ]
        lengths = torch.tensor([len(one.ids) for one in encoded])
        ids, text, position, start, end = torch.tensor(rows).unbind(1)
        return Batch(ids, text, position, start, end, torch.arange(int(lengths.max())) < lengths[:, None])

    def rows(self, batch: Batch) -> Tensor:
        return self.weights["embeddings.word_embeddings.weight"][batch.ids]


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], number: int) -> None:
        super().__init__()
        self.attend = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mixed = nn.LayerNorm(WIDTH, 1e-12)
        self.widen = nn.Linear(WIDTH, INNER)
        self.narrow = nn.Linear(INNER, WIDTH)
        self.narrowed = nn.LayerNorm(WIDTH, 1e-12)
        sources = {
            "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
            "mix": ["attention.output.dense"],
            "mixed": ["attention.output.LayerNorm"],
            "widen": ["intermediate.dense"],
            "narrow": ["output.dense"],
            "narrowed": ["output.LayerNorm"],
        }
        self.load_state_dict(
            {
                f"{ours}.{kind}": torch.cat([weights[f"encoder.layer.{number}.{name}.{kind}"] for name in names])
                for ours, names in sources.items()
                for kind in ("weight", "bias")
            }
        )

    def prune(self, activations: Tensor) -> None:
        """Keeps the feed-forward units that vary the output most. The others' mean goes into the bias."""
        order = (activations.std(0) * self.narrow.weight.norm(dim=0)).argsort(descending=True)
        kept, dropped = order[:KEPT_UNITS], order[KEPT_UNITS:]
        self.narrow.bias = nn.Parameter(
            self.narrow.bias + self.narrow.weight[:, dropped] @ activations.mean(0)[dropped]
        )
        self.narrow.weight = nn.Parameter(self.narrow.weight[:, kept])
        self.widen.weight = nn.Parameter(self.widen.weight[kept])
        self.widen.bias = nn.Parameter(self.widen.bias[kept])

    def forward(self, hidden: Tensor, batch: Batch) -> Tensor:
        query, key, value = batch.padded(self.attend(hidden)).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        heard = functional.scaled_dot_product_attention(query, key, value, batch.filled[:, None, None])
        hidden = self.mixed(hidden + self.mix(heard.transpose(1, 2)[batch.text, batch.position].flatten(1)))
        result: Tensor = self.narrowed(hidden + self.narrow(functional.gelu(self.widen(hidden))))
        return result


class Encoder(nn.Module):
    """BERT, from the rows of the word table on."""

    def __init__(self, pretrained: Pretrained, layers: Sequence[int]) -> None:
        super().__init__()
        self.pretrained = pretrained
        self.layers = nn.ModuleList(Layer(pretrained.weights, number) for number in layers)

    def forward(self, batch: Batch) -> Tensor:
        weights = self.pretrained.weights
        hidden = self.pretrained.rows(batch) + weights["embeddings.position_embeddings.weight"][batch.position]
        hidden = functional.layer_norm(
            hidden + weights["embeddings.token_type_embeddings.weight"][0],
            (WIDTH,),
            weights["embeddings.LayerNorm.weight"],
            weights["embeddings.LayerNorm.bias"],
            1e-12,
        )
        for layer in self.layers:
            hidden = layer(hidden, batch)
        return hidden


class Reader(nn.Module):
    """Gives each token a polarity, a vector for its topic and a vector for its meaning."""

    def __init__(self, pretrained: Pretrained, sample: Batch, basis: Tensor) -> None:
        """Pruning is judged on `sample`. Both kinds of vector start as the projection on `basis`."""
        super().__init__()
        self.encoder = Encoder(pretrained, KEPT_LAYERS)
        self.encoder.layers[:FROZEN_LAYERS].requires_grad_(False)
        self.polarity = nn.Linear(WIDTH, 4)
        self.topic = nn.Linear(WIDTH, DIMENSIONS, bias=False)
        self.meaning = nn.Linear(WIDTH, DIMENSIONS, bias=False)
        # The cosine at which a token is as likely as not about a topic.
        self.cut = nn.Parameter(torch.tensor(0.45))
        self.topic.weight.data.copy_(basis)
        self.meaning.weight.data.copy_(basis)
        layers = [layer for layer in self.encoder.layers[FROZEN_LAYERS:] if isinstance(layer, Layer)]
        seen: list[Tensor] = []
        hooks = [layer.narrow.register_forward_pre_hook(lambda _, given: seen.append(given[0])) for layer in layers]
        with torch.no_grad():
            self.encoder(sample)
            for layer, activations, hook in zip(layers, seen, hooks, strict=True):
                hook.remove()
                layer.prune(activations)

    def about(self, vectors: Tensor, topics: Tensor) -> Tensor:
        """The log odds that each vector is about each topic."""
        return 12 * (functional.normalize(vectors, dim=-1) @ functional.normalize(topics, dim=-1).T - self.cut)
