"""What the reader is taught by one batch of examples."""

import random

import torch
from torch import Tensor
from torch.nn import functional

from encoder import COMPLAINT, NONE, PRAISE, Batch, Encoder, Reader
from examples import Example

UNLABELLED = -100
# How many of a batch's clauses are taught the pretrained model's embedding.
DISTILLED = 10


def topic_queries(topics: dict[str, list[str]] | None, examples: list[Example]) -> dict[str, str]:
    """Asks for each topic as a user might: by its name alone, by other names, or by all of them."""
    if topics is None:
        targets = sorted({key for example in examples for remark in example.remarks for key in remark.topics or []})
        return {key: key for key in random.sample(targets, min(len(targets), 14))} or {"overall": "overall"}

    def query(names: list[str]) -> str:
        draw = random.random()
        if draw < 0.35:
            return names[0]
        return ", ".join(names if draw < 0.55 else random.sample(names, min(len(names), random.choice([1, 2, 3]))))

    return {key: query(names) for key, names in topics.items()}


def polarity_loss(batch: Batch, logits: Tensor, examples: list[Example]) -> Tensor:
    gold = torch.full(batch.ids.shape, UNLABELLED)
    for at, example in enumerate(examples):
        for start, end in example.known:
            gold[batch.within(at, start, end)] = NONE
        # The shorter of two nested remarks is written last.
        for remark in sorted(example.remarks, key=lambda one: one.start - one.end):
            gold[batch.within(at, remark.start, remark.end)] = remark.polarity or UNLABELLED
    return functional.cross_entropy(logits, gold, reduction="sum") / max(int((gold >= 0).sum()), 1)


def verdict_loss(batch: Batch, logits: Tensor, about: Tensor, examples: list[Example], keys: list[str]) -> Tensor:
    """A text praises or faults a topic as far as its best three tokens do."""
    words = batch.end > batch.start
    sides = logits.softmax(-1)[:, None, PRAISE : COMPLAINT + 1] * words[:, None, None]
    joint = batch.padded(about.sigmoid()[..., None] * sides)[: len(examples)]
    counts = batch.padded(words.float())[: len(examples)].sum(1).clamp(1, 3)
    best = (joint.topk(3, dim=1).values.sum(1) / counts[:, None, None]).clamp(1e-6, 1 - 1e-6)
    known = torch.tensor([[key in example.verdicts for key in keys] for example in examples])
    wanted = [[[side in one.verdicts.get(key, []) for side in (PRAISE, COMPLAINT)] for key in keys] for one in examples]
    losses = functional.binary_cross_entropy(best, torch.tensor(wanted).float(), reduction="none")
    return (losses * known[..., None]).sum() / len(examples)


def means(masks: list[Tensor], vectors: Tensor) -> Tensor:
    weights = torch.stack(masks).float()
    return weights @ vectors / weights.sum(1, keepdim=True).clamp(min=1)


def batch_loss(
    reader: Reader, teacher: Encoder, basis: Tensor, topics: dict[str, list[str]] | None, examples: list[Example]
) -> Tensor:
    queries = topic_queries(topics, examples)
    keys, count = list(queries), len(examples)
    texts = [*(example.text for example in examples), *queries.values()]
    batch = teacher.pretrained.batch(texts)
    hidden = reader.encoder(batch)
    logits, vectors = reader.polarity(hidden), reader.topic(hidden)
    asked = batch.sums(vectors)[count:]
    loss = polarity_loss(batch, logits, examples)
    loss = loss + 0.3 * verdict_loss(batch, logits, reader.about(vectors, asked), examples, keys)

    remarks = [(at, remark) for at, example in enumerate(examples) for remark in example.remarks]
    if named := [(at, remark) for at, remark in remarks if remark.topics is not None]:
        pooled = means([batch.within(at, remark.start, remark.end) for at, remark in named], vectors)
        wanted = torch.tensor([[key in (remark.topics or []) for key in keys] for _, remark in named]).float()
        errors = functional.binary_cross_entropy_with_logits(reader.about(pooled, asked), wanted, reduction="sum")
        loss = loss + 0.5 * errors / len(named)

    # A clause's meaning, read in its passage, should be the pretrained model's embedding of the clause alone.
    clauses = [(at, remark.start, remark.end) for at, remark in random.sample(remarks, min(len(remarks), DISTILLED))]
    clauses += [(at, 0, len(texts[at])) for at in random.sample(range(count, len(texts)), min(len(keys), 2))]
    with torch.no_grad():
        alone = teacher.pretrained.batch([texts[at][start:end] for at, start, end in clauses])
        aims = alone.sums(teacher(alone)) @ basis.T
    meanings = means([batch.within(*clause) for clause in clauses], reader.meaning(hidden))
    result: Tensor = loss + 1.5 * (1 - functional.cosine_similarity(meanings, aims)).mean()
    return result
