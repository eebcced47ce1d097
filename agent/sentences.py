"""Divide a chat model's Markdown into the sentences that can each be cited, keeping its layout whole."""

import re
from collections.abc import Iterator

from talktree.models.chat import CUT_NOTICE
from talktree.tools.evidence import Note
from talktree.transcript.sentences import split_sentences
from talktree.transcript.types import Transcript, Utterance

_LINE_START = re.compile(r"\s*(?:(?:>|[-*+•]|(?:\*\*)?\d{1,3}[.)](?:\*\*)?)\s+)*")
_TABLE_RULE = re.compile(r"[\s|:-]*-[\s|:-]*")
_OWN_CITATION = re.compile(r" ?\[\d+(?:\s*[,–-]\s*\d+)*\]")


def sentences_of(text: str) -> Iterator[tuple[Note, bool]]:
    """Each piece of `text`, and whether it could be a claim. A row of a table is one piece."""
    lines, in_code = _OWN_CITATION.sub("", text).splitlines(), False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        is_fence = line.lstrip().startswith(("```", "~~~"))
        in_code ^= is_fence
        is_header = line.startswith("#") or ("|" in following and _TABLE_RULE.fullmatch(following))
        if in_code or is_fence or is_header or line == CUT_NOTICE.strip() or not any(map(str.isalnum, line)):
            yield Note(line), False
        elif line.lstrip().startswith("|"):
            yield Note(line.rstrip().removesuffix("|").rstrip()), True
            yield Note("|", joined=True), False
        else:
            start = _line_start(line)
            found = split_sentences(Transcript((Utterance(None, line[len(start) :]),)))
            texts = [sentence.text for sentence in found]
            if " ".join(texts).split() != line[len(start) :].split():  # It is made for speech, and may tidy that.
                texts = [line[len(start) :]]
            for at, sentence in enumerate(texts):
                yield Note(sentence if at else start + sentence, joined=at > 0), True


def claim_text(piece: str) -> str:
    """Without its Markdown."""
    cells = piece[len(_line_start(piece)) :].replace("**", "").replace("`", "").split("|")
    return ", ".join(filter(None, map(str.strip, cells)))


def _line_start(line: str) -> str:
    return match[0] if (match := _LINE_START.match(line)) else ""
