"""Layouts that no reader knows by name, each read by a rule for its kind."""

import json

import pytest

from talktree.errors import InputError
from talktree.transcript.readers.files import read_text, read_transcript
from tests.transcript.test_formats import ANA, BEN, FULL, SRT, TALK, TTML_HEAD, VTT, cues, read, written

IDS = {ANA: 7, BEN: 9}
STARTS = [turn[:3] for turn in TALK]


def each(make):
    return [make(*turn) for turn in TALK]


def words(said, start, end):
    pace = (end - start) / len(said.split())
    return [(word, start + n * pace, start + (n + 1) * pace) for n, word in enumerate(said.split())]


NESTED = {
    "deep in other keys": {
        "data": {"call": {"rows": each(lambda w, t, a, b: {"who": w, "text": t, "start": a, "end": b})}}
    },
    "unknown keys": each(lambda w, t, a, b: {"nr": a // 70, "wer": w, "bis": b + 0.0, "von": a + 0.0, "beitrag": t}),
    "rows": each(lambda w, t, a, b: [a, b, w, t]),
    "numbered objects": {
        str(n): {"speaker": w, "text": t, "start": a, "end": b} for n, (w, t, a, b) in enumerate(TALK)
    },
    **{
        f"times by {unit:g}": each(
            lambda w, t, a, b, unit=unit: {"speaker": w, "text": t, "start": a * unit, "end": b * unit}
        )
        for unit in (1000.0, 16_000, 10**6, 10**7, 10**9)
    },
    "ticks": each(
        lambda w, t, a, b: {"speaker": w, "text": t, "offsetInTicks": a * 1e7, "durationInTicks": (b - a) * 1e7}
    ),
    "iso durations": each(
        lambda w, t, a, b: {"speaker": w, "text": t, "offset": f"PT{a}S", "duration": f"PT{b - a}.0S"}
    ),
    "seconds and nanos": each(
        lambda w, t, a, b: {"speaker": w, "text": t, "start": {"seconds": a}, "end": {"seconds": b}}
    ),
    "wrapped text and times": each(
        lambda w, t, a, b: {"from": {"name": w}, "payload": {"content": t}, "instances": [{"start": a, "end": b}]}
    ),
    "best reading": {
        "phrases": each(
            lambda w, t, a, b: {"speaker": w, "start": a, "end": b, "nBest": [{"display": t}, {"display": "no"}]}
        )
    },
    "speaker on the words' readings": {
        "results": [
            {"start_time": x, "end_time": y, "alternatives": [{"content": word, "speaker": w}]}
            for w, t, a, b in TALK
            for word, x, y in words(t, a, b)
        ]
    },
    "sentences within turns": {
        "turns": each(lambda w, t, a, b: {"speaker": w, "parts": [{"text": t, "start": a, "end": b}]})
    },
    "objects for people and times": each(
        lambda w, t, a, b: {
            "participant": {"id": IDS[w], "name": w},
            "words": [
                {"text": s, "start_timestamp": {"relative": x}, "end_timestamp": {"relative": y}}
                for s, x, y in words(t, a, b)
            ],
        }
    ),
    "names by id": {
        "participants": [{"email": "x@example.org", "userId": id, "displayName": name} for name, id in IDS.items()],
        "lines": each(lambda w, t, a, b: {"speaker_id": IDS[w], "text": t, "start": a, "end": b}),
    },
    "names by key": {
        "meta": {"speakerMap": {f"s{id}": name for name, id in IDS.items()}},
        "lines": each(lambda w, t, a, b: {"speaker": f"s{IDS[w]}", "text": t, "start": a, "end": b}),
    },
    "names by place": {
        "speakers": [ANA, BEN],
        "lines": each(lambda w, t, a, b: {"speaker": int(w == BEN), "text": t, "start": a, "end": b}),
    },
    "speakers by time": {
        "diarization": each(lambda w, t, a, b: {"speaker": w, "start": a - 0.2, "end": b}),
        "segments": each(lambda w, t, a, b: {"text": t, "start": a, "end": b}),
    },
    "beside highlights": {
        "highlights": [{"text": "Tiles are here.", "start": 5, "end": 9, "speaker": BEN}],
        "transcript": each(lambda w, t, a, b: {"speaker": w, "text": t, "start": a, "end": b}),
    },
}
MARKED = {
    "xml of records": written('<turn who="{who}" start="{a}" end="{b}">{said}</turn>', "<talk>", "</talk>", "{t}"),
    "xml of fields": written(
        "<row><name>{who}</name><begin>{a}</begin><end>{b}</end><text>{said}</text></row>", "<a><b>", "</b></a>"
    ),
    "unknown header": written("{n}\t{who}\t{a}\t{b}\t{said}\n", "Nr\tQui\tDébut\tFin\tPropos\n"),
    "a column of words": written('{who},{a},{b},"{said}"\n', "Speaker,Start,End,Words\n"),
    "a count of words": written('{n},{who},{a},{b},"{said}"\n', "Words,Speaker,Start,End,What was said\n"),
    "drop frames": written("{a} - {b}\n{who}\n{said}\n\n", times="00;{m:02};{s:02};00"),
    "range at the end": written("{who}: {said} ({a} - {b})\n"),
    "direction marks": written("{a} --> {b}\n&rlm;\u202b{who}\u200f:\xa0{said}\u202c\n\n", "WEBVTT\n\n", times=VTT),
    "credits": written("{n}\n{a} --> {b}\n{who}: {said}\n\n", times=SRT)
    + "5\n00:02:00,000 --> 00:02:02,000\nSubtitles by the Roofers.org community\n[Captions may contain errors]\n",
    "karaoke": written(
        "{a} --> {a}\n<v {who}><b>{said}</b>\n\n{a} --> {b}\n<v {who}>{said}\n\n", "WEBVTT\n\n", times=VTT
    ),
    "absolute times in a timed block": written(
        '<p begin="{a}" end="{b}" ttm:agent="{who}">{said}</p>',
        TTML_HEAD.replace("<div>", '<div begin="1s" end="78s">'),
        "</div></body></tt>",
        "{t}s",
    ),
    "html table": written(
        "<tr><td>{a}<td>{b}<td><b>{who}</b><td>{said}", "<html><table><tr><th>Start<th>End<th>Speaker<th>Text"
    ),
}
NOTES = f"Roof call\n\nSummary\nThe tiles are here.\n\nAction items\n{BEN}: lay the tiles (01:14)\n\n"
DOCUMENTS = {
    "dashes": written("{who} - {a} - {said}\n"),
    "hashes": written("#{a}-0# {who}: {said}\n", times=FULL),
    "letters for units": written("[{a}] {who}: {said}\n", times="{m}m{s:02}s"),
    "pasted with commas": written('{a},{who},"{said}"\n', "Elapsed,Talker,Words\n"),
    "at sign": written("@{a} - {who}\n{said}\n\n"),
    "at sign after the name": written("{who} @ {a}\n{said}\n\n"),
    "name above timed lines": written("{who}\n[{a}] - {said}\n\n", times=FULL),
    "notes above": written("[{a}] {who}: {said}\n", f"{NOTES}Full transcript\n"),
    "notes below": written("[{a}] {who}: {said}\n", foot=f"\nAction items\n{BEN}: lay the tiles\n"),
    "credit": written(
        "{who} ({a}): {said}\n", "[Transcribed automatically by Scribbler]\n", "Transcript by Scribbler Ltd"
    ),
    "marker": written("{a} - {who}\nBOOKMARK: Tiles - https://example.org/v?t=4 {said}\n\n"),
    "html of spans": written(
        '<div><span class="speaker">{who}</span><span>{a}</span><span>{said}</span></div>',
        "<!doctype html><style>p {}</style><nav>Home</nav>",
        "<footer>Privacy</footer>",
    ),
    "html with the time first": written('<p><a href="#">{a}</a> <b>{who}:</b> {said}</p>', "<body><h1>Roof</h1>"),
    "times of day": written("{a}\t{who}\t{said}\n", "Time\tName\tText\n", times="12:{m:02}:{s:02} AM"),
}


@pytest.mark.parametrize("kind", NESTED)
def test_json_of_any_shape(kind):
    assert read(json.dumps(NESTED[kind])) == TALK


@pytest.mark.parametrize("kind", MARKED)
def test_tables_and_markup_of_any_shape(kind):
    assert read(MARKED[kind]) == TALK


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_documents_of_any_shape(kind):
    assert [turn[:3] for turn in read(DOCUMENTS[kind])] == STARTS


@pytest.mark.parametrize("mark", ["#{b}-0#", "[{b}]", "({b})", "{b}"])
def test_a_time_at_the_end_of_a_line_ends_it(mark):
    found = read(written(f"{{who}}: {{said}} {mark}\n\n", times=FULL))
    assert found == [(who, said, start, end) for (who, said, _, end), start in zip(TALK, [0, 4, 9, 73], strict=True)]


def test_a_time_at_the_end_that_is_too_soon_for_an_end_is_the_start():
    assert [turn[:3] for turn in read(written("{who}: {said} [{a}]\n").replace("00:01", "00:00"))][1:] == STARTS[1:]


def test_times_within_a_paragraph():
    assert [turn[1:3] for turn in read(written("({a}) {said} "))] == [turn[1:] for turn in STARTS]


def test_a_turn_of_one_word_among_turns_of_sentences():
    said = ["Is it dry?", "Yes.", "Then we can start."]
    turns = [
        {"speaker": "AB"[n % 2], "sentences": [{"text": t, "start": 2 * n, "end": 2 * n + 1}]}
        for n, t in enumerate(said)
    ]
    assert [turn[1] for turn in read(json.dumps({"turns": turns}))] == said


def test_dates_count_from_the_first():
    rows = each(lambda w, t, a, b: {"speaker": w, "text": t, "time": f"2026-03-04T10:{a // 60:02}:{a % 60:02}Z"})
    assert [start for _, _, start, _ in read(json.dumps(rows))] == [0, 4, 69, 73]


@pytest.mark.parametrize("aside", ["//Ben: Mhm.//", "[Ben: Mhm.]", "(Ben: Mhm.)", "Ben: Mhm. Ana:"])
def test_one_speaker_within_the_paragraph_of_another(aside):
    found = [turn[:2] for turn in read(f"Ana: It leaks. {aside} Badly.\nBen: I saw.\nAna: Good.")]
    assert found[:3] == [("Ana", "It leaks."), ("Ben", "Mhm."), ("Ana", "Badly.")]


@pytest.mark.parametrize(
    "said",
    [
        "Read John (3:16) and then Mark (4:12).",
        "See https://example.org/a and https://example.org/v?t=4 today.",
        "I told Ben: wait.",
        "The transcript was made by hand.",
        "Shift it with x >> 2.",
    ],
)
def test_speech_that_resembles_a_mark_is_kept(said):
    turns = [f"Ana: {said}", *["Ben: I see.", "Ana: Good."] * 3]
    assert read("\n".join(turns))[0] == ("Ana", said, None, None)
    assert read(cues(*turns))[0][1] == said


def test_captions_that_grow_word_by_word():
    found = read(cues("the", "the roof", "the roof leaks", "we", "we can", "we can mend it"))
    assert found == [(None, "the roof leaks", 0, 3), (None, "we can mend it", 3, 6)]


def test_karaoke_in_styled_subtitles():
    lines = ["{\\c&HFF&}It{\\r} leaks.", "It {\\c&HFF&}leaks.{\\r}"]
    events = "".join(f"Dialogue: 0,0:00:0{n}.00,0:00:0{n + 1}.00,Default,,0,0,0,,{x}\n" for n, x in enumerate(lines))
    assert read(f"[Script Info]\n[Events]\n{events}") == [(None, "It leaks.", 0, 2)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            TTML_HEAD + '<p begin="1s"><span begin="1s">It</span><span begin="2s">leaks</span></p></div></body></tt>',
            "It leaks",
        ),
        (
            TTML_HEAD + '<p begin="1s"><span begin="1s">屋根</span><span begin="2s">です</span></p></div></body></tt>',
            "屋根です",
        ),
        (cues("It<00:00.500><c>leaks</c>"), "It leaks"),
        ("<p>Ana: <span><i>It</i><i>leaks</i><i>here</i></span></p><p>Ben: So.</p>", "It leaks here"),
        ("<p>Ana: It <span>le</span><span>aks</span></p><p>Ben: So.</p>", "It leaks"),
    ],
)
def test_words_in_elements_of_their_own(text, said):
    assert read(text)[0][1] == said


def test_one_person_with_two_suffixes_is_one_speaker():
    labels = ["Ana Ruiz (Guest)", "Ben (Sales)", "Ana Ruiz (External) (Unverified)", "Ben (Legal)", "Eve (Guest)"]
    found = [turn[0] for turn in read(cues(*(f"<v {label}>Hello there." for label in labels)))]
    assert found == ["Ana Ruiz", "Ben (Sales)", "Ana Ruiz", "Ben (Legal)", "Eve (Guest)"]


def test_entities_in_a_table():
    assert read("speaker,text\nO&#39;Neil,It&#39;s <b>R&D</b> &amp; sales")[0][:2] == ("O'Neil", "It's R&D & sales")


def test_an_unknown_header_above_untimed_rows_is_no_speech(tmp_path):
    (path := tmp_path / "talk.csv").write_text(written("{who};{said}\n", "Wer;Was\n"))
    assert [(u.speaker, u.text) for u in read_transcript(path).utterances] == [turn[:2] for turn in TALK]


@pytest.mark.parametrize(
    "data",
    [
        [{"id": n, "name": f"Item {n}", "description": f"A tile for roof number {n}"} for n in range(5)],
        {"version": "1.2.0", "chapters": [{"startTime": 60 * n, "title": f"The roof and part {n}"} for n in range(5)]},
        [{"price": 1.5 * n, "label": f"A box of {n} red tiles"} for n in range(1, 6)],
    ],
)
def test_other_lists_are_no_transcripts(data):
    with pytest.raises(InputError, match="no transcript"):
        read_text(json.dumps(data))
