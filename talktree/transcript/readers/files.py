"""Read a transcript of any kind. The kind is told from the content, since files are often misnamed."""

import re
from itertools import islice
from pathlib import Path

from talktree.errors import InputError
from talktree.transcript.limits import MOST_MARKUP_BYTES, MOST_TRANSCRIPT_BYTES, MOST_WORDS, check_size, check_words
from talktree.transcript.opening import reading
from talktree.transcript.readers.documents import read_document
from talktree.transcript.readers.services import is_json, read_json
from talktree.transcript.readers.styled import read_ass, read_podcast_html, read_xml
from talktree.transcript.readers.subtitles import is_subtitles, read_subtitles
from talktree.transcript.readers.tables import read_table
from talktree.transcript.readers.tidy import CONTROL, tidy
from talktree.transcript.readers.word import docx_text
from talktree.transcript.types import Transcript
from talktree.transcript.words import CJK, count_words

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932", "gb18030", "cp949"]
_XML = re.compile(r"<(?:\?xml|!--|!DOCTYPE|!doctype|(?![vbi][ >]|strong>)[\w:]+(?:\s[^<>]*)?>(?=.*</|\s*<))", re.DOTALL)
_ASS = re.compile(r"^\[(?:Script Info|Events)\]\s*$", re.MULTILINE | re.IGNORECASE)
# Markup has few bare lower-case words, so these are speech, and can be counted before any parsing.
_SURELY_SPOKEN = re.compile(rf"(?<= )[a-zà-ÿа-я]++(?=[ ,.\n])|[{CJK}]")
_NOT_TEXT = "It isn't a transcript, audio or video that Talktree reads. Export it as WebVTT, SRT, .docx or text."


def read_transcript(path: Path) -> Transcript:
    suffix = path.suffix.lower()
    with reading(path, MOST_TRANSCRIPT_BYTES if suffix.startswith(".json") else MOST_MARKUP_BYTES):
        data = path.read_bytes()
        return _read(docx_text(data) if data.startswith(b"PK\x03\x04") else decode(data), suffix)


def read_text(text: str) -> Transcript:
    try:
        check_size(len(text), MOST_MARKUP_BYTES)
        return _read(text, "")
    except InputError as error:
        raise InputError(f"Can't read the pasted text. {error}") from error


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if best is None:
        raise InputError(_NOT_TEXT)
    return str(best)


def _read(text: str, suffix: str) -> Transcript:
    text, controls = CONTROL.subn("", text.replace("\r\n", "\n").replace("\r", "\n"))
    if controls > 2 + len(text) / 20 or text.startswith(("%PDF-", "{\\rtf")):
        raise InputError(_NOT_TEXT)
    transcript = _parse(text.strip(), suffix)
    words = sum(count_words(utterance.text) for utterance in transcript.utterances)
    check_words(words)
    if not words:
        raise InputError("It holds no speech. Check that it is the right file.")
    return transcript


def _parse(text: str, suffix: str) -> Transcript:
    if is_json(text):
        return read_json(text)
    if len(text) > MOST_WORDS:
        check_words(sum(1 for _ in islice(_SURELY_SPOKEN.finditer(text), MOST_WORDS + 1)))
    if _XML.match(text) and (suffix not in (".md", ".markdown") or text.startswith("<?xml")):
        lines = read_podcast_html(text)
        return tidy(read_document(lines) if lines else read_xml(text))
    if _ASS.search(text, 0, 2000):
        return tidy(read_ass(text))
    if is_subtitles(text):
        return tidy(read_subtitles(text))
    if table := read_table(text, surely=suffix in (".csv", ".tsv")):
        return tidy(table)
    if suffix in (".csv", ".tsv"):
        raise InputError("No column in it holds speech. Head that column 'text', and any others 'speaker' and 'start'.")
    if suffix.startswith(".json") or suffix in (".xml", ".ttml", ".dfxp"):
        raise InputError(f"It isn't valid {suffix[1:].upper()}. Export it again, or rename it to .txt if it is text.")
    return tidy(read_document(text), sort=False)
