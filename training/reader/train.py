"""Remakes the reader's weights: `python train.py PUBLIC_SETS_FOLDER WORK_FOLDER`.

Each stage leaves a checkpoint in the work folder, and a stage that has one is skipped.
"""

import argparse
import random
import time
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from encoder import DIMENSIONS, Encoder, Pretrained, Reader
from examples import Example, Source, labelled_sources
from graph import write_pretrained, write_reader
from loss import batch_loss
from public_sets import public_sources

SHIPPED = Path(__file__).parent.parent.parent / "models"
OWN_FOLDERS = ("made-up", "real", "hard-1", "hard-2", "hard-3")
BATCH_CHARACTERS = 2400
WARM_UP_STEPS = 50


@dataclass
class Stage:
    # How many times each source is read.
    passes: dict[str, float]
    # The learning rate at the stage's start and end, as shares of its peak.
    rates: tuple[float, float]


STAGES = [
    Stage(
        {
            "made-up": 1.5,
            "real": 1.5,
            "roast-hotels": 0.3,
            "roast-phones": 0.3,
            "roast-food": 0.1,
            "roast-courses": 0.1,
            "dmaste": 0.08,
            "aste-pl": 0.5,
            "cebab": 0.2,
            "indonlu-hotels-id": 0.5,
            "indonlu-cars-id": 0.5,
        },
        (1, 1),
    ),
    Stage(
        {
            "made-up": 1,
            "real": 0.5,
            "hard-1": 1,
            "roast-hotels": 0.35,
            "roast-phones": 0.35,
            "roast-food": 0.1,
            "roast-courses": 0.1,
            "dmaste": 0.08,
            "aste-pl": 0.3,
            "cebab": 0.25,
            "indonlu-hotels-id": 0.5,
            "indonlu-cars-id": 0.3,
        },
        (1, 0.8),
    ),
    Stage({"made-up": 0.4, "real": 0.4, "hard-1": 0.5, "hard-2": 1, "indonlu-hotels-id": 0.2}, (0.8, 0.6)),
    Stage({"made-up": 1.3, "real": 0.8, "hard-1": 1, "hard-2": 1.2, "hard-3": 2, "indonlu-hotels-id": 0.2}, (0.6, 0)),
    # Products' own topics teach it to tell near things apart, such as a lens and a viewfinder.
    Stage(
        dict.fromkeys(OWN_FOLDERS, 0.6)
        | {"made-up": 1, "oposum": 1.5, "dmaste": 0.5, "cebab": 0.15, "indonlu-hotels-id": 0.3, "roast-phones": 0.2},
        (0.4, 0),
    ),
]


def batches_of(sources: list[Source], stage: Stage) -> list[tuple[Source, list[Example]]]:
    batches = []
    for source in sources:
        left = stage.passes.get(source.name, 0)
        while left > 0:
            drawn = random.sample(source.examples, round(len(source.examples) * min(left, 1)))
            size = sum(len(example.text.encode()) for example in drawn)
            count = max(1, round(size / BATCH_CHARACTERS), len(drawn) // 32)
            batches += [(source, drawn[at::count]) for at in range(min(count, len(drawn)))]
            left -= 1
    random.shuffle(batches)
    return batches


def start(teacher: Encoder) -> tuple[Reader, Tensor]:
    """An untrained reader, and the main directions of the pretrained model's embeddings of remarks."""
    examples = [example for source in labelled_sources("made-up") for example in source.examples]
    clauses = [example.text[remark.start : remark.end] for example in examples for remark in example.remarks]
    batch = teacher.pretrained.batch(random.sample(clauses, 1500))
    with torch.no_grad():
        basis = torch.linalg.svd(functional.normalize(batch.sums(teacher(batch))), full_matrices=False).Vh[:DIMENSIONS]
    sample = teacher.pretrained.batch([example.text for example in random.sample(examples, 200)])
    return Reader(teacher.pretrained, sample, basis), basis


def train(public: Path, work: Path, threads: int) -> Reader:
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    random.seed(0)
    torch.manual_seed(0)
    teacher = Encoder(Pretrained(), range(12))
    reader, basis = start(teacher)
    body = [weight for weight in reader.encoder.parameters() if weight.requires_grad]
    groups = [(body, 2e-4), ([*reader.polarity.parameters()], 2e-3)]
    groups.append(([reader.topic.weight, reader.meaning.weight, reader.cut], 4e-4))
    optimiser = torch.optim.AdamW([{"params": weights} for weights, _ in groups], betas=(0.9, 0.99), fused=True)
    sources = [*public_sources(public), *(source for name in OWN_FOLDERS for source in labelled_sources(name))]

    for number, stage in enumerate(STAGES):
        checkpoint = work / f"stage-{number}.pt"
        if checkpoint.exists():
            saved = torch.load(checkpoint)
            reader.load_state_dict(saved["reader"])
            optimiser.load_state_dict(saved["optimiser"])
            continue
        random.seed(number + 1)
        batches, began, losses = batches_of(sources, stage), time.time(), []
        for step, (source, examples) in enumerate(batches):
            share = stage.rates[0] + (stage.rates[1] - stage.rates[0]) * step / len(batches)
            for group, (_, peak) in zip(optimiser.param_groups, groups, strict=True):
                group["lr"] = peak * share * (min(1, (step + 1) / WARM_UP_STEPS) if number == 0 else 1)
            loss = batch_loss(reader, teacher, basis, source.topics, examples)
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(body, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            losses.append(loss.item())
            if step % 100 == 20:
                recent, seconds = sum(losses[-100:]) / len(losses[-100:]), time.time() - began
                print(f"stage {number}, step {step} of {len(batches)}: loss {recent:.3f}, {seconds:.0f} s", flush=True)
        torch.save({"reader": reader.state_dict(), "optimiser": optimiser.state_dict()}, checkpoint)
    return reader


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("public", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--out", type=Path, default=SHIPPED)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    write_reader(train(options.public, options.work, options.threads), options.out / "reader.onnx")
    write_pretrained(options.out / "pretrained.onnx")
