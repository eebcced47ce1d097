"""Read the real exports of `DATA/transcripts` and the invented files of `DATA/reported`,
and compare them with their `expected.json`, which is model-labelled.

uv run --group bench python -m benchmarks.transcripts DATA
"""

import json
import re
import sys
import time
from pathlib import Path

from talktree.errors import InputError
from talktree.transcript.readers.files import read_transcript

SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|（[^）]*）")
CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def letters(text):
    return re.sub(r"[\W_]", "", text.casefold())


def near(found, expected):
    return found is expected if None in (found, expected) else abs(found - expected) < 0.011


def differences(utterances, expected):
    """Yield the name and the found value of each expectation that isn't met."""
    text = " ".join(utterance.text for utterance in utterances)
    spoken = letters(SOUND.sub("", text))
    speakers = {utterance.speaker for utterance in utterances} - {None}
    words = sum(any(map(str.isalnum, token)) for token in text.split())
    starts = [utterance.start for utterance in utterances if utterance.start is not None]
    ends = [utterance.end for utterance in utterances if utterance.end is not None]
    if speakers != set(expected["speakers"]):
        yield "speakers", sorted(speakers)
    if not spoken.startswith(letters(expected["first_words"])):
        yield "first_words", text[:80]
    if not spoken.endswith(letters(expected["last_words"])):
        yield "last_words", text[-80:]
    if not 0.98 * expected["words"] <= words <= 1.02 * expected["words_with_sound_cues"]:
        yield "words", words
    if "cjk_chars" in expected:
        least, most = len(CJK.findall(spoken)), len(CJK.findall(text))
        if not 0.98 * least <= expected["cjk_chars"] <= 1.02 * most:
            yield "cjk_chars", most
    times = {
        "first_start": min(starts, default=None),
        "last_start": max(starts, default=None),
        "last_end": max(ends, default=None),
    }
    yield from ((name, found) for name, found in times.items() if name in expected and not near(found, expected[name]))


def reported_differences(utterances, expected):
    text = " ".join(utterance.text for utterance in utterances)
    speakers = {utterance.speaker for utterance in utterances} - {None}
    starts = [utterance.start for utterance in utterances if utterance.start is not None]
    if speakers != set(expected["speakers"]):
        yield "speakers", sorted(speakers)
    if not all(part in text for part in expected["contains"]):
        yield "contains", text
    if any(part in said for part in expected["lacks"] for said in (text, *speakers)):
        yield "lacks", text
    times = {"first_start": min(starts, default=None), "last_start": max(starts, default=None)}
    yield from ((name, found) for name, found in times.items() if not near(found, expected[name]))


def check(folder, differences):
    expectations = json.loads((folder / "expected.json").read_bytes())
    matched, began = 0, time.process_time()
    for name, expected in expectations.items():
        try:
            found = differences(read_transcript(folder / name).utterances, expected)
            faults = [f"{field} is {value!r}, not {expected[field]!r}" for field, value in found]
        except InputError as error:
            faults = [str(error)]
        matched += not faults
        for fault in faults:
            print(f"{name}: {fault}")
    print(f"{folder.name}: {matched} of {len(expectations)} files match, in {time.process_time() - began:.1f} s of CPU")


if __name__ == "__main__":
    check(Path(sys.argv[1]) / "transcripts", differences)
    check(Path(sys.argv[1]) / "reported", reported_differences)
