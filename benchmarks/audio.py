"""Score and time the adding of the recordings in `DATA/audio`, and of the bundled meeting.

uv run --group bench python -m benchmarks.audio voices DATA    who is found to speak, and who is known again
uv run --group bench python -m benchmarks.audio speed DATA     time and word errors, beside bare faster-whisper

A `.rttm` beside a recording gives its true turns, and a `.stm` or `.vtt` its words. A `.txt` gives each account's
words as another machine heard them, which are matched to ours.
"""

import argparse
import re
import shutil
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from difflib import SequenceMatcher
from importlib.resources import files
from pathlib import Path

import numpy as np
from faster_whisper import BatchedInferencePipeline, WhisperModel
from rapidfuzz.distance import Levenshtein
from scipy.optimize import linear_sum_assignment

from talktree.api import Talktree
from talktree.language.numbers import with_digits
from talktree.models.encoders import WORKERS
from talktree.transcript.media import is_media
from talktree.transcript.readers.files import read_transcript
from talktree.transcript.speech.conversion import whisper_folder
from talktree.transcript.speech.loading import hub_name

TICKS = 100
MEETING = Path(str(files("talktree.sample") / "meeting.mp3"))


def plain(text):
    return re.findall(r"[\w']+", text.lower())


def true_speakers(media, utterances):
    """For each hundredth of a second of labelled speech, who talks in it."""
    if (rttm := media.with_suffix(".rttm")).exists():
        rows = map(str.split, rttm.read_text().splitlines())
        turns = [(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in rows]
    elif (vtt := media.with_suffix(".vtt")).exists():
        turns = [(said.start, said.end, said.speaker) for said in read_transcript(vtt).utterances]
    else:
        turns = matched_words(media.with_suffix(".txt").read_text(), utterances)
    talking = {}
    for start, end, name in turns:
        for tick in range(round(start * TICKS), round(end * TICKS)):
            talking.setdefault(tick, set()).add(name)
    return talking


def matched_words(log, utterances):
    """The times of our words that are among three or more in a row in `log`, with its speaker."""
    lines = (line.partition(": ") for line in log.splitlines())
    theirs = [(name, word) for name, _, said in lines for word in plain(said)]
    ours = [word for utterance in utterances for word in utterance.words]
    texts = ["".join(plain(word.text)) for word in ours], [word for _, word in theirs]
    blocks = (block for block in SequenceMatcher(None, *texts, autojunk=False).get_matching_blocks() if block.size >= 3)
    return [(ours[a + n].start, ours[a + n].end, theirs[b + n][0]) for a, b, size in blocks for n in range(size)]


def scored(talking, utterances):
    """The share of labelled speech whose nearest word has the wrong speaker, and the naming that makes it least."""
    spans = np.array([(word.start, word.end) for utterance in utterances for word in utterance.words]) * TICKS
    labels = [utterance.speaker for utterance in utterances for _ in utterance.words]
    together = Counter()
    for tick, names in talking.items():
        nearest = np.maximum(spans[:, 0] - tick - 0.5, tick + 0.5 - spans[:, 1]).argmin()
        together.update((name, labels[nearest]) for name in names)
    names, labels = sorted({name for name, _ in together}), sorted(set(labels))
    counts = np.array([[together[name, label] for label in labels] for name in names])
    rows, columns = linear_sum_assignment(counts, maximize=True)
    naming = {labels[column]: names[row] for row, column in zip(rows, columns, strict=True)}
    return 1 - counts[rows, columns].sum() / len(talking), naming


@contextmanager
def library(**settings):
    """With a way to copy media away from the text beside it, which would be used in place of Whisper."""
    with tempfile.TemporaryDirectory() as folder, Talktree(Path(folder, "home"), **settings) as app:
        yield app, lambda media: shutil.copy(media, tempfile.mkdtemp(dir=folder))


def voices(recordings, model, voice_model):
    """Each speaker is named after the scoring, so that later recordings show which voices are known again."""
    print("file | speakers | found | wrong | suggested (true)")
    with library(transcription_model=model, voice_model=voice_model) as (app, alone):
        for media in recordings:
            id = app.add(alone(media)).id
            utterances = app.transcript(id)
            talking = true_speakers(media, utterances)
            wrong, naming = scored(talking, utterances)
            speakers = app.speakers(id)
            true = {each.label: naming.get(each.name or each.label) for each in speakers}
            known = [each for each in speakers if any(quote.recording != id for quote in each.evidence)]
            suggested = ", ".join(f"{each.suggestion} ({true[each.label]})" for each in known)
            count = len(set().union(*talking.values()))
            print(media.name, count, len(speakers), f"{wrong:.1%}", suggested, sep=" | ", flush=True)
            for label, name in true.items():
                if name:
                    app.rename_speaker(id, label, f"Voice {name}")


def true_words(media):
    if (stm := media.with_suffix(".stm")).exists():
        return " ".join(line.split(None, 5)[5] for line in stm.read_text().splitlines())
    if (vtt := media.with_suffix(".vtt")).exists():
        return " ".join(said.text for said in read_transcript(vtt).utterances)
    return None


def speed(recordings, model, voice_model, methods):
    """Every method loads its model for each file, as a command would. Only Talktree also finds voices and indexes."""
    folder = str(whisper_folder(hub_name(model)))

    def bare(media, wrap=lambda whisper: whisper):
        whisper = wrap(WhisperModel(folder, cpu_threads=WORKERS))
        return " ".join(part.text for part in whisper.transcribe(str(media), word_timestamps=True, vad_filter=True)[0])

    with library(transcription_model=model, voice_model=voice_model) as (app, alone):
        app.add_text("Ana: This loads what indexes text, which a running server has loaded already.")
        ways = {
            "talktree": lambda media: " ".join(said.text for said in app.transcript(app.add(alone(media)).id)),
            "bare": bare,
            "batched": lambda media: bare(media, BatchedInferencePipeline),
        }
        print("file | method | seconds | seconds of CPU | words | word errors")
        for media in recordings:
            for name in methods:
                began, cpu = time.perf_counter(), time.process_time()
                words = plain(with_digits(ways[name](media)))
                spent = f"{time.perf_counter() - began:.1f} | {time.process_time() - cpu:.1f}"
                true = plain(with_digits(true_words(media) or ""))
                errors = f"{Levenshtein.distance(true, words)} of {len(true)}" if true else ""
                print(media.name, name, spent, len(words), errors, sep=" | ", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["voices", "speed"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", metavar="STEM", help="these recordings, in this order")
    parser.add_argument("--model", default="small")
    parser.add_argument("--voice-model")
    parser.add_argument("--methods", nargs="+", default=["talktree", "bare", "batched"])
    given = parser.parse_args()
    found = [*sorted(filter(is_media, (given.data / "audio").iterdir())), MEETING]
    found = [media for stem in given.only for media in found if media.stem == stem] if given.only else found
    if given.measure == "voices":
        voices(found, given.model, given.voice_model)
    else:
        speed(found, given.model, given.voice_model, given.methods)
