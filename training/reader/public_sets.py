"""Reads the public training sets, which docs/credits.md lists."""

import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from encoder import COMPLAINT, MENTION, PRAISE
from examples import OVERALL, Example, Remark, Source, Span, verdicts_of

Row = dict[str, Any]

POLARITIES = {"positive": PRAISE, "negative": COMPLAINT, "neutral": MENTION}
PASSAGE_LENGTH = 220
OTHER_NAMES = {
    "overall": OVERALL[1],
    "price": "value,cost,value for money,prices",
    "cleanliness": "hygiene,clean",
    "staff": "service,customer service,employees",
    "location": "area,neighbourhood",
    "food": "meals,food and drink",
    "display": "screen",
    "software": "operating system,apps",
    "battery": "charging,battery life",
    "performance": "speed",
    "usability": "ease of use",
    "design": "looks,features",
    "delivery": "shipping",
    "ambiance": "atmosphere,ambience,decor",
    "faculty": "teacher,instructor,lecturer",
    "presentation": "videos,lectures",
    "taste": "flavour,quality",
    "linen": "bed linen,sheets,towels",
}
# For each trade of ROAST, a pattern of its categories and the topic that they are folded into.
FOLDS = {
    "hotels": "prices=price cleanliness=cleanliness comfort=comfort service=staff location=location food=food "
    "rooms=rooms amenities=amenities facilities=facilities hotel.general=overall",
    "phones": "price=price battery=battery camera=camera display=display connectivity=connectivity "
    "software|^os=software cpu|performance=performance usability=usability memory|storage=storage "
    "shipping=delivery phone.design=design phone.general=overall",
    "food": "prices=price shipment.delivery=delivery shipment.quality=packaging availability=availability "
    "food.quality=taste general|recommend=overall",
    "courses": "prices=price workload=workload faculty=faculty assignments=assignments presentation=presentation "
    "material=materials grades=grading platform=platform course.general=overall",
}


def names_of(topic: str) -> list[str]:
    return [topic, *filter(None, OTHER_NAMES.get(topic, "").split(","))]


def is_reserved(row: Row) -> bool:
    """One review in twelve trains nothing. The real passages for calibration and for the test come from those."""
    return zlib.crc32(str(row.get("original", row["text"])).encode()) % 12 == 0


def read_rows(folder: Path, name: str) -> list[Row]:
    with gzip.open(folder / f"{name}.jsonl.gz", "rt") as lines:
        return [row for row in map(json.loads, lines) if not is_reserved(row)]


def runs_of_sentences(text: str) -> list[list[Span]]:
    runs: list[list[Span]] = []
    for found in re.finditer(r"\S.*?(?:[.!?।]+(?:\s[.!?]+)*(?=\s|$)|$)", text):
        if runs and found.end() - runs[-1][0][0] <= PASSAGE_LENGTH:
            runs[-1].append(found.span())
        else:
            runs.append([found.span()])
    return runs


def passages(text: str, remarks: list[Remark]) -> Iterator[Example]:
    """These sets mark an opinion's words, not its clause, so the rest of that sentence is unknown."""
    for run in runs_of_sentences(text):
        first, last = run[0][0], run[-1][1]
        inside = [
            Remark(max(one.start, first) - first, min(one.end, last) - first, one.topics, one.polarity)
            for one in remarks
            if one.start < last and one.end > first
        ]
        plain = [(start, end) for start, end in run if not any(one.start < end and one.end > start for one in remarks)]
        yield Example(text[first:last], inside, [(start - first, end - first) for start, end in plain])


def remarks_of(row: Row, topics_of: Callable[[Row, bool], list[str] | None]) -> list[Remark]:
    """A remark runs from an opinion's words to its target, where that is near and in the same clause."""
    text, remarks = row["text"], []
    for opinion in row["opinions"]:
        start = opinion["opinionAt"] if opinion.get("opinionAt") is not None else text.find(opinion["opinion"] or "\0")
        if start < 0 or opinion["polarity"] not in POLARITIES:
            continue
        end, joined = start + len(opinion["opinion"]), False
        targets = [found.span() for found in re.finditer(re.escape(opinion["target"] or "\0"), text)]
        if targets:
            _, first, last = min((abs(first - start), first, last) for first, last in targets)
            gap = text[min(last, end) : max(first, start)]
            if joined := len(gap) < 40 and not re.search(r"[.!?।,]| but ", gap):
                start, end = min(start, first), max(end, last)
        remarks.append(Remark(start, end, topics_of(opinion, joined), POLARITIES[opinion["polarity"]]))
    return remarks


def roast(folder: Path, trade: str) -> Source:
    folds = [fold.split("=") for fold in FOLDS[trade].split()]
    topics = {topic: names_of(topic) for _, topic in folds}

    def folded(opinion: Row, _: bool) -> list[str] | None:
        return next(([topic] for pattern, topic in folds if re.search(pattern, opinion["category"])), None)

    rows = read_rows(folder, f"roast-{trade}")
    examples = [example for row in rows for example in passages(row["text"], remarks_of(row, folded))]
    for example in examples:
        if all(remark.topics for remark in example.remarks):
            example.verdicts = verdicts_of(example.remarks, topics)
    return Source(f"roast-{trade}", topics, examples)


def trades_of(folder: Path, name: str) -> list[list[Row]]:
    """A batch holds one trade, so that a topic must be told from near ones, such as a lens from a viewfinder."""
    rows = read_rows(folder, name)
    return [[row for row in rows if row["trade"] == trade] for trade in sorted({row["trade"] for row in rows})]


def by_targets(name: str, rows: list[Row]) -> Source:
    def target(opinion: Row, joined: bool) -> list[str] | None:
        return [opinion["target"].lower()] if joined else None

    return Source(name, None, [example for row in rows for example in passages(row["text"], remarks_of(row, target))])


def by_clauses(name: str, rows: list[Row]) -> Source:
    """Each row is one clause, with its topics and no polarity."""
    labelled = [(row["text"], [opinion["category"] for opinion in row["opinions"]]) for row in rows if row["opinions"]]
    examples = [Example(text, [Remark(0, len(text), topics, None)]) for text, topics in labelled]
    return Source(name, {topic: names_of(topic) for _, topics in labelled for topic in topics}, examples)


def by_categories(folder: Path, name: str) -> Source:
    def topic(category: str) -> str:
        return {"service": "staff", "general": "overall"}.get(category, category)

    examples = []
    for row in read_rows(folder, name):
        verdicts: dict[str, list[int]] = {topic(category): [] for category in row.get("absent", [])}
        verdicts |= {topic(one["category"]): [POLARITIES[one["polarity"]]] for one in row["opinions"]}
        examples.append(Example(row["text"], verdicts=verdicts))
    return Source(name, {key: names_of(key) for example in examples for key in example.verdicts}, examples)


def public_sources(folder: Path) -> list[Source]:
    return [
        *(roast(folder, trade) for trade in FOLDS),
        *(by_targets(name, rows) for name in ("dmaste", "aste-pl") for rows in trades_of(folder, name)),
        *(by_clauses("oposum", rows) for rows in trades_of(folder, "oposum")),
        *(by_categories(folder, name) for name in ("cebab", "indonlu-hotels-id", "indonlu-cars-id")),
    ]
