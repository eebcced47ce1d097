"""Read a transcript of any kind. The kind is told from the content, since files are often misnamed."""

import json
import re
from itertools import islice
from pathlib import Path

from talktree.errors import InputError
from talktree.transcript.limits import MOST_MARKUP_BYTES, MOST_TRANSCRIPT_BYTES, MOST_WORDS, check_size, check_words
from talktree.transcript.opening import reading
from talktree.transcript.readers.decoding import Warn, decode, ignore
from talktree.transcript.readers.documents import read_document
from talktree.transcript.readers.json_files import is_json, read_json
from talktree.transcript.readers.office import Sheets, pdf_text, read_archive, rtf_text
from talktree.transcript.readers.styled import read_ass, read_xml
from talktree.transcript.readers.subtitles import is_subtitles, read_subtitles
from talktree.transcript.readers.tables import NO_COLUMN, read_sheet, read_table
from talktree.transcript.readers.tidy import CONTROL, tidy, visible
from talktree.transcript.readers.web_pages import html_text, is_html
from talktree.transcript.types import Transcript
from talktree.transcript.words import CJK, count_words

_XML = re.compile(r"<(?:\?xml|!--|!DOCTYPE|!doctype|(?![vbi][ >]|strong>)[\w:]+(?:\s[^<>]*)?>(?=.*</|\s*<))", re.DOTALL)
_ASS = re.compile(r"^\[(?:Script Info|Events)\]\s*$", re.MULTILINE | re.IGNORECASE)
_LINE_END = re.compile(r"\r\r?\n|[\r\x0b\x0c\x85\u2028\u2029]")
_WIDE_SPACE = re.compile("[\xa0\u2007\u2009\u202f]")
# Markup has few bare lower-case words, so these are speech, and can be counted before any parsing.
_SURELY_SPOKEN = re.compile(rf"(?<= )[a-zà-ÿа-я]++(?=[ ,.\n])|[{CJK}]")
_NOT_TEXT = "It isn't a transcript, audio or video that Talktree reads. Export it as WebVTT, SRT, .docx or text."


def read_transcript(path: Path, encoding: str | None = None, warn: Warn = ignore) -> Transcript:
    suffix = path.suffix.lower()
    with reading(path, MOST_TRANSCRIPT_BYTES if suffix.startswith(".json") else MOST_MARKUP_BYTES):
        data = path.read_bytes()
        if data.startswith(b"PK\x03\x04"):
            content = read_archive(data)
            return _checked(_read(content, "") if isinstance(content, str) else _read_sheets(content))
        if data.startswith(b"%PDF-"):
            return _checked(_read_page(pdf_text(data), path.name))
        if data.startswith(b"{\\rtf"):
            return _checked(_read(rtf_text(data), ""))
        if suffix.startswith(".json"):  # Its standard allows only Unicode.
            encoding = encoding or json.detect_encoding(data)
        return _checked(_read(decode(data, encoding, warn), path.name))


def read_text(text: str) -> Transcript:
    try:
        check_size(len(text), MOST_MARKUP_BYTES)
        return _checked(_read(text, ""))
    except InputError as error:
        raise InputError(f"Can't read the pasted text. {error}") from error


def _checked(transcript: Transcript) -> Transcript:
    words = sum(count_words(utterance.text) for utterance in transcript.utterances)
    check_words(words)
    if not words:
        raise InputError("It holds no speech. Check that it is the right file.")
    return transcript


def _read(text: str, name: str) -> Transcript:
    suffix = Path(name).suffix.lower()
    text, controls = CONTROL.subn("", text)
    if controls > 2 + len(text) / 20 or text.startswith(("%PDF-", "{\\rtf")):
        raise InputError(_NOT_TEXT)
    if is_json(text := text.strip().lstrip("\ufeff")):
        return read_json(text)
    text = _WIDE_SPACE.sub(" ", visible(_LINE_END.sub("\n", text))).strip()
    if len(text) > MOST_WORDS:
        check_words(sum(1 for _ in islice(_SURELY_SPOKEN.finditer(text), MOST_WORDS + 1)))
    if suffix not in (".md", ".markdown") or text.startswith("<?xml"):
        if is_html(text):
            return _read_page(html_text(text), name)
        if _XML.match(text):
            return tidy(read_xml(text))
    if _ASS.search(text, 0, 2000):
        return tidy(read_ass(text))
    if is_subtitles(text):
        return tidy(read_subtitles(text))
    if table := read_table(text, surely=suffix in (".csv", ".tsv")):
        return tidy(table)
    if suffix in (".csv", ".tsv"):
        raise InputError(NO_COLUMN)
    if suffix.startswith(".json") or suffix in (".xml", ".ttml", ".dfxp"):
        raise InputError(f"It isn't valid {suffix[1:].upper()}. Export it again, or rename it to .txt if it is text.")
    return tidy(read_document(text), sort=False)


def _read_page(text: str, name: str) -> Transcript:
    """Most PDFs and web pages are slides, papers or sign-in forms, so one has to show that it is a transcript."""
    transcript = _read(text, ".md")
    told = any(said.speaker or said.start is not None for said in transcript.utterances)
    if not told and "transcript" not in f"{name} {text.strip()[:500]}".lower():
        raise InputError("It has neither speakers nor times, so it seems to be no transcript. If it is, paste it.")
    return transcript


def _read_sheets(sheets: Sheets) -> Transcript:
    """The sheet with the most speech."""
    found: list[Transcript] = []
    problem = InputError(NO_COLUMN)
    for rows in sheets:
        try:
            found += filter(None, [read_sheet(rows)])
        except InputError as error:
            problem = error
    if not found:
        raise problem
    return tidy(max(found, key=lambda sheet: sum(len(said.text) for said in sheet.utterances)))
