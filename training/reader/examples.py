"""Training examples, and the reading of the project's own labelled files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from encoder import COMPLAINT, MENTION, PRAISE

LABELLED = Path(__file__).parent.parent / "labelled"
SIGNS = {"+": PRAISE, "-": COMPLAINT, "0": MENTION}
OVERALL = ["overall", "general impression"]

Span = tuple[int, int]


@dataclass
class Remark:
    start: int
    end: int
    # Either is None where the source doesn't label it.
    topics: list[str] | None
    polarity: int | None


@dataclass
class Example:
    text: str
    remarks: list[Remark] = field(default_factory=list)
    # The stretches in which every remark is marked.
    known: list[Span] = field(default_factory=list)
    # The polarities of each topic in the text, for the topics whose labels are complete.
    verdicts: dict[str, list[int]] = field(default_factory=dict)


@dataclass
class Source:
    """Examples that share their topics. With no topics, a remark's own target stands for one."""

    name: str
    # For each topic, the names that a user might give it.
    topics: dict[str, list[str]] | None
    examples: list[Example]


def verdicts_of(remarks: list[Remark], topics: dict[str, list[str]]) -> dict[str, list[int]]:
    return {key: [one.polarity for one in remarks if one.polarity and key in (one.topics or [])] for key in topics}


def parse_line(line: str, topics: dict[str, list[str]]) -> Example:
    text, remarks = "", []
    for at, part in enumerate(re.split(r"\[([^\]]*)\]", line)):
        clause, *label = part.split("|") if at % 2 else [part]
        if len(label) == 2 and label[1] in SIGNS:
            about = [topic.strip() for topic in label[0].split(";")]
            remarks.append(Remark(len(text), len(text) + len(clause), about, SIGNS[label[1]]))
        text += clause
    return Example(text, remarks, [(0, len(text))], verdicts_of(remarks, topics))


def labelled_sources(folder: str) -> Iterator[Source]:
    for file in sorted((LABELLED / folder).glob("*.txt")):
        topics, examples = {"overall": OVERALL}, []
        for line in file.read_text().splitlines():
            if topic := re.fullmatch(r"@ (.+?) = (.+)", line):
                topics[topic[1].strip()] = [name.strip() for name in [topic[1], *topic[2].split(",")]]
            elif review := re.fullmatch(r"[a-z]{2} (.+)", line):
                examples.append(parse_line(review[1], topics))
        yield Source(folder, topics, examples)
