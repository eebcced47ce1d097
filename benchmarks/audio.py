"""Time the adding of `DATA/audio` against bare faster-whisper, and score the speakers that it finds.

uv run --group bench python -m benchmarks.audio DATA [--model NAME] [--voice-model NAME]

A `.rttm` beside a recording gives its true turns. A `.txt` gives each account's words, which are matched to ours.
"""

import argparse
import re
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from talktree.api import Talktree
from talktree.transcript.media import MEDIA_SUFFIXES
from talktree.transcript.speech.sound import RATE, decode
from talktree.transcript.speech.voices import VoiceFinder, with_speakers
from talktree.transcript.speech.whisper import load_whisper

TICKS = 100


def true_speakers(media, utterances):
    """For each hundredth of a second of labelled speech, who talks in it."""
    if (rttm := media.with_suffix(".rttm")).exists():
        rows = map(str.split, rttm.read_text().splitlines())
        turns = [(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in rows]
    else:
        turns = matched_words(media.with_suffix(".txt").read_text(), utterances)
    talking = {}
    for start, end, name in turns:
        for tick in range(round(start * TICKS), round(end * TICKS)):
            talking.setdefault(tick, set()).add(name)
    return talking


def matched_words(log, utterances):
    """The times of our words that are among three or more in a row in `log`, with its speaker."""

    def plain(word):
        return re.sub(r"\W", "", word.lower())

    lines = (line.partition(": ") for line in log.splitlines())
    theirs = [(name, plain(word)) for name, _, said in lines for word in said.split()]
    ours = [word for utterance in utterances for word in utterance.words]
    matcher = SequenceMatcher(None, [plain(word.text) for word in ours], [word for _, word in theirs], autojunk=False)
    blocks = (block for block in matcher.get_matching_blocks() if block.size >= 3)
    return [(ours[a + n].start, ours[a + n].end, theirs[b + n][0]) for a, b, size in blocks for n in range(size)]


def wrong_share(talking, utterances):
    """The share of labelled speech whose nearest word has the wrong speaker, under the best one-to-one naming."""
    spans = np.array([(word.start, word.end) for utterance in utterances for word in utterance.words]) * TICKS
    labels = [utterance.speaker for utterance in utterances for _ in utterance.words]
    together = Counter()
    for tick, names in talking.items():
        nearest = np.maximum(spans[:, 0] - tick - 0.5, tick + 0.5 - spans[:, 1]).argmin()
        together.update((name, labels[nearest]) for name in names)
    counts = np.array([[together[name, label] for label in set(labels)] for name in {name for name, _ in together}])
    return 1 - counts[linear_sum_assignment(counts, maximize=True)].sum() / len(talking)


@contextmanager
def timed(spent, name):
    began = time.process_time()
    yield
    spent[name] += time.process_time() - began


def main(data, model, voice_models):
    spent, finders = Counter(), {name: VoiceFinder(name) for name in (None, *voice_models)}
    load_whisper(model)  # Neither side pays for the download.
    print("file | voice model | speakers | found | wrong | wrong, count given | wrong, all as one")
    for media in sorted(path for path in (data / "audio").iterdir() if path.suffix in MEDIA_SUFFIXES):
        with timed(spent, "bare faster-whisper"):
            list(load_whisper(model).transcribe(str(media), word_timestamps=True, vad_filter=True)[0])
        with tempfile.TemporaryDirectory() as home:
            alone = Path(home, media.name)  # Away from the text beside it, which would be used in place of Whisper.
            alone.write_bytes(media.read_bytes())
            app = Talktree(home, transcription_model=model)
            with timed(spent, "adding, before clustering"):
                recording = app.add(alone, speakers=1)
            utterances = app.transcript(recording.id)
            app.close()
        sound, talking = decode(media), true_speakers(media, utterances)
        spent["sound"] += len(sound) / RATE
        count = len(set().union(*talking.values()))
        for name, finder in finders.items():
            with timed(spent, f"clustering, {name or 'default'}"):
                found = with_speakers(utterances, finder.turns(sound, None, lambda share: None))
            told = with_speakers(utterances, finder.turns(sound, count, lambda share: None))
            shares = (f"{wrong_share(talking, said):.1%}" for said in (found, told, utterances))
            print(media.name, name or "default", count, len({u.speaker for u in found}), *shares, sep=" | ", flush=True)
    length = spent.pop("sound")
    for name, seconds in spent.items():
        print(f"{name}: {seconds / length:.3f} s of CPU for each second of sound")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--voice-model", action="append", default=[])
    arguments = parser.parse_args()
    main(arguments.data, arguments.model, arguments.voice_model)
