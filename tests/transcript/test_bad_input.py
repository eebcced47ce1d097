import json
import random
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talktree.errors import InputError
from talktree.transcript import limits
from talktree.transcript.media import check_media
from talktree.transcript.readers.files import read_text, read_transcript
from talktree.transcript.sentences import split_sentences
from tests.transcript.test_formats import UNTIMED, WITH_ENDS, WITH_STARTS
from tests.transcript.test_services import SHAPES

ENTITIES = '<!DOCTYPE tt [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><tt><body><p begin="1s">&b;</p></body></tt>'


def refusal(path, read=read_transcript):
    with pytest.raises(InputError) as error:
        read(path)
    assert path.name in str(error.value) and "\n" not in str(error.value)
    return str(error.value)


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.vtt", b"", "empty"),
        ("a.vtt", b"WEBVTT\n\n", "no speech"),
        ("a.txt", b" \n...\n", "no speech"),
        ("a.txt", random.Random(0).randbytes(2000), "isn't a transcript"),
        ("a.pdf", b"%PDF-1.7\nsome text", "PDF is damaged"),
        ("a.txt", b'{"name": "left-pad", "description": "Pads a string."}', "no transcript"),
        ("a.json", b'[{"author": "ana", "text": "Nice post!"}]', "no transcript"),
        ("a.json", b"[1, 2, 3]", "no transcript"),
        ("a.json", b'{"segments": [{"text": "cut o', "damaged"),
        ("a.json", b"just words", "isn't valid JSON"),
        ("a.json", b'{"talktree": 2}', "Upgrade"),
        ("a.xml", b"<project><name>Some words here</name></project>", "no transcript"),
        ("a.txt", b"<!DOCTYPE html><html><body><p>Sign in</p></body></html>", "no transcript"),
        ("a.ttml", ENTITIES.encode(), "entities"),
        ("a.csv", b"price,count\n1,2\n3,4\n", "No column"),
        ("a.csv", b"start,text\nsoon,Hello\n", "isn't a time"),
        ("a.docx", b"PK\x03\x04 and no more", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_transcript_is_refused(tmp_path, name, content, says):
    (path := tmp_path / name).write_bytes(content)
    assert says in refusal(path)


def test_a_missing_file(tmp_path):
    assert "no such file" in refusal(tmp_path / "gone.vtt")


def test_the_word_limit():
    with pytest.raises(InputError, match="1,000,000 words"):
        read_text("so " * (limits.MOST_WORDS + 5))


@pytest.mark.parametrize(
    ("name", "size", "read"),
    [("a.vtt", limits.MOST_MARKUP_BYTES, read_transcript), ("a.mp4", limits.MOST_MEDIA_BYTES, check_media)],
)
def test_size_limits_are_checked_before_reading(tmp_path, name, size, read):
    with (path := tmp_path / name).open("wb") as file:
        file.truncate(size + 1)
    assert "limit" in refusal(path, read)


def test_a_document_that_unpacks_past_the_limit(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(limits.MOST_MARKUP_BYTES + 1))
    assert "limit" in refusal(path)


@pytest.mark.parametrize("content", ["not sound", "ffconcat version 1.0\nfile other.wav\n"])
def test_what_is_no_media_is_refused(tmp_path, content):
    (path := tmp_path / "a.mp3").write_text(content)
    assert "isn't audio or video" in refusal(path, check_media)


GOOD = [*WITH_ENDS.values(), *WITH_STARTS.values(), *UNTIMED.values(), *map(json.dumps, SHAPES.values())]
EDITS = st.tuples(st.floats(0, 1), st.integers(0, 30), st.text('\n\t ,:."<>[]{}-019|#', max_size=3))


@settings(derandomize=True, deadline=None, max_examples=1500)
@given(st.sampled_from(GOOD), st.lists(EDITS, min_size=1, max_size=3))
def test_damaged_files_are_read_or_refused_but_never_crash(text, edits):
    for share, cut, put in edits:
        at = int(share * len(text))
        text = text[:at] + put + text[at + cut :]
    with suppress(InputError):
        assert split_sentences(read_text(text))
