"""Read `examples.txt`, and expand each of its lines into a few requests."""

import random
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from talktree.transcript.terms import TOKEN

EXAMPLES = Path(__file__).with_name("examples.txt")
_CHOICE = re.compile(r"\(([^()]*)\)")
_LIST = re.compile(r"<(\w+)>")
_TOPIC_LISTS = ("<topic>", "<thing>", "<things>", "<verb>", "<adj>")
_WITH_TOPICS = ("search", "said", "locate", "sweep", "named_chapter", "write_on")


def _lines() -> Iterator[tuple[str, str]]:
    """Each line with the intent that it stands under. The lists at the top have none."""
    intent = ""
    for line in EXAMPLES.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            intent = line.strip("[]")
        elif line and not line.startswith("#"):
            yield line, intent


def request_words() -> frozenset[str]:
    """The words that requests are made of, without the made-up topics that fill the examples."""
    kept = (
        line
        for line, intent in _lines()
        if not line.startswith(_TOPIC_LISTS) and (intent not in _WITH_TOPICS or "|" in line)
    )
    return frozenset(word for line in kept for word in TOKEN.findall(line.casefold()))


def labelled_requests() -> Iterator[tuple[str, str]]:
    """Each request with its intent. A line gives more of them the more choices it spells out."""
    lists: dict[str, str] = {}
    chance = random.Random(0)
    for line, intent in _lines():
        if not intent:
            name, choices = line.split(" = ")
            lists[name.strip("<>")] = choices
        else:
            used: dict[str, list[str]] = {}
            count = max(16 if "<topic>" in line else 8, line.count("|") + 3) if "|" in line or "<" in line else 1
            for request in dict.fromkeys(_expand(line, lists, used, chance) for _ in range(count)):
                yield request, intent


def _expand(line: str, lists: Mapping[str, str], left: dict[str, list[str]], chance: random.Random) -> str:
    def choose(choices: str) -> str:
        """Every choice comes up once before any comes up twice."""
        if not left.get(choices):
            options = choices.split("|")
            left[choices] = chance.sample(options, len(options))
        return left[choices].pop()

    while _CHOICE.search(line):
        line = _CHOICE.sub(lambda match: choose(match[1]), line)
    return " ".join(_LIST.sub(lambda match: choose(lists[match[1]]), line).replace(" 's", "'s").split())
