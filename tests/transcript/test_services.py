"""The JSON of speech services, which times each word."""

import json

import pytest

from talktree.transcript.readers.files import read_text

WORDS = [("Is", 1.0, 1.25, 0), ("it", 1.25, 1.5, 0), ("dry?", 1.5, 2.0, 0), ("Not", 2.5, 3.0, 1), ("yet.", 3.0, 3.5, 1)]
TURNS = [WORDS[:3], WORDS[3:]]


def aws_items(words, **labels):
    items = []
    for text, start, end, who in words:
        named = {key: f"{prefix}{who}" for key, prefix in labels.items()}
        timed = {"start_time": str(start), "end_time": str(end)}
        items.append({"type": "pronunciation", "alternatives": [{"content": text.strip("?.")}], **timed, **named})
        if text[-1] in "?.":
            items.append({"type": "punctuation", "alternatives": [{"content": text[-1]}]})
    return items


def deepgram(words):
    rows = [{"word": t.lower(), "punctuated_word": t, "start": a, "end": b, "speaker": who} for t, a, b, who in words]
    return {"alternatives": [{"transcript": "", "words": rows}]}


def segment(turn, **more):
    words = [{"word": f" {text}", "start": start, "end": end} for text, start, end, _ in turn]
    return {"start": turn[0][1], "end": turn[-1][2], "text": "".join(w["word"] for w in words), "words": words, **more}


def rev(turn):
    elements = []
    for text, start, end, _ in turn:
        elements.append({"type": "text", "value": text.strip("?."), "ts": start, "end_ts": end})
        elements.append({"type": "punct", "value": text[-1] if text[-1] in "?." else " "})
    return {"speaker": turn[0][3], "elements": elements}


def cpp(text, start, end):
    return {"text": text, "offsets": {"from": start * 1000, "to": end * 1000}}


SHAPES = {
    "whisperx": {"segments": [segment(turn, speaker=f"SPEAKER_0{turn[0][3]}") for turn in TURNS]},
    "aws": {"results": {"transcripts": [{"transcript": ""}], "items": aws_items(WORDS, speaker_label="spk_")}},
    "aws, speakers apart": {
        "results": {
            "items": aws_items(WORDS),
            "speaker_labels": {
                "segments": [
                    {"items": [{"start_time": str(a), "end_time": str(b), "speaker_label": f"spk_{who}"}]}
                    for _, a, b, who in WORDS
                ]
            },
        }
    },
    "aws, channels": {
        "results": {
            "items": aws_items(WORDS),
            "channel_labels": {
                "channels": [{"channel_label": f"ch_{n}", "items": aws_items(turn)} for n, turn in enumerate(TURNS)]
            },
        }
    },
    "deepgram": {"results": {"channels": [deepgram(WORDS)]}},
    "deepgram, channels": {"results": {"channels": [deepgram([(*w[:3], 0) for w in turn]) for turn in TURNS]}},
    "assemblyai": {
        "text": "Is it dry? Not yet.",
        "utterances": None,
        "words": [{"text": t, "start": a * 1000, "end": b * 1000, "speaker": "AB"[who]} for t, a, b, who in WORDS],
    },
    "rev.ai": {"monologues": [rev(turn) for turn in TURNS]},
    "elevenlabs": {
        "text": "Is it dry? Not yet.",
        "words": [{"text": x, "start": a, "end": b, "speaker_id": f"s{n}"} for t, a, b, n in WORDS for x in (t, " ")],
    },
    "whisper.cpp": {
        "transcription": [
            cpp("".join(f" {word[0]}" for word in turn), turn[0][1], turn[-1][2])
            | {
                "speaker": str(turn[0][3]),
                "tokens": [cpp("[_BEG_]", 0, 0), *(cpp(f" {t}", a, b) for t, a, b, _ in turn)],
            }
            for turn in TURNS
        ]
    },
}


def read(data):
    return read_text(json.dumps(data)).utterances


@pytest.mark.parametrize("service", SHAPES)
def test_speakers_and_word_times(service):
    first, second = read(SHAPES[service])
    assert [(u.text, u.start, u.end) for u in (first, second)] == [("Is it dry?", 1, 2), ("Not yet.", 2.5, 3.5)]
    assert len({first.speaker, second.speaker, None}) == 3
    assert [(word.start, word.end) for word in first.words + second.words] == [word[1:3] for word in WORDS]


def test_words_with_no_time_or_speaker_are_kept():
    words = [{"word": "About", "start": 1, "end": 2, "speaker": "A"}, {"word": "40", "start": float("nan")}]
    (utterance,) = read({"segments": [{"start": 1, "end": 3, "text": "About 40", "words": words}]})
    assert (utterance.speaker, utterance.text) == ("A", "About 40")


def test_openai_lists_words_beside_segments():
    words = [{"word": text.strip("?."), "start": start, "end": end} for text, start, end, _ in WORDS]
    segments = [segment(turn) | {"words": None} for turn in TURNS]
    first, second = read({"text": "Is it dry? Not yet.", "segments": segments, "words": words})
    assert (first.text, [word.text for word in second.words]) == ("Is it dry?", ["Not", "yet"])


def test_text_alone():
    assert [(u.text, u.start) for u in read({"text": "Is it dry?"})] == [("Is it dry?", None)]


def test_youtube():
    events = [{"tStartMs": 0}, {"tStartMs": 500, "dDurationMs": 900, "segs": [{"utf8": "is it"}, {"utf8": " dry"}]}]
    listed = [{"text": "is it dry", "start": 0.5, "duration": 0.9}]
    for data in ({"events": events}, listed):
        assert [(u.text, u.start, u.end) for u in read(data)] == [("is it dry", 0.5, 1.4)]


def test_google_cloud():
    words = [{"word": t, "startTime": f"{a}s", "endTime": f"{b}s", "speakerTag": who + 1} for t, a, b, who in WORDS]
    results = [{"alternatives": [{"transcript": "Is it dry? Not yet.", "words": words}]}]
    assert [(u.speaker, u.text) for u in read({"results": results})] == [("1", "Is it dry?"), ("2", "Not yet.")]
