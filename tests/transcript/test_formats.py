"""One short talk, as each tool writes it."""

import json

import docx
import pytest

from talktree.transcript.readers.files import read_text, read_transcript

ANA, BEN = "Ana Ruiz", "Ben Cole"
TALK = [
    (ANA, "Shall we start with the roof?", 1, 4),
    (BEN, "Yes, the tiles came on Monday.", 5, 9),
    (ANA, "Good. Who is laying them?", 70, 73),
    (BEN, "I am, if it stays dry.", 74, 78),
]


def written(template, head="", foot="", times="{m:02}:{s:02}"):
    def time(seconds):
        return times.format(m=seconds // 60, s=seconds % 60, t=seconds)

    rows = (template.format(n=n, who=w, said=t, a=time(a), b=time(b)) for n, (w, t, a, b) in enumerate(TALK, 1))
    return head + "".join(rows) + foot


def read(text):
    return [(u.speaker, u.text, u.start, u.end) for u in read_text(text).utterances]


VTT, SRT, FULL = "00:{m:02}:{s:02}.000", "00:{m:02}:{s:02},000", "00:{m:02}:{s:02}"
ASS_HEAD = (
    "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
)
TTML_HEAD = '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:ttm="http://www.w3.org/ns/ttml#metadata"><body><div>'
WITH_ENDS = {
    "zoom vtt": written("{n}\n{a} --> {b}\n{who}: {said}\n\n", "WEBVTT\n\n", times=VTT),
    "teams vtt": written("ab-cd/{n}-0\n{a} --> {b}\n<v {who}>{said}</v>\n\n", "WEBVTT\n\n", times=VTT),
    "webex vtt": written('{n} "{who}" (77)\n{a} --> {b}\n{said}\n\n', "WEBVTT\n\n", times=VTT),
    "vtt, no hours": written("{a}.000 --> {b}.000 line:0\n<v.loud {who}>{said}\n\nNOTE later\n\n", "WEBVTT\n\n"),
    "vtt, header touches": written("{a} --> {b}\n{who}: {said}\n\n", "WEBVTT\n", times=VTT),
    "srt": written("{n}\n{a} --> {b}\n{who}: {said}\n\n", times=SRT),
    "srt, blank lines first": written("{n}\n{a} --> {b}\n{who}: {said}\n\n\n", "\n\n \n", times=SRT),
    "srt, no blank lines": written("{n}\n{a} --> {b}\n{who}: {said}\n", times=SRT),
    "srt, double spaced": written("{n}\n\n{a} --> {b}\n\n{who}: {said}\n\n\n\n", times=SRT),
    "srt, no index": written("{a} --> {b}\n{who}: {said}\n\n", times=SRT),
    "srt, no milliseconds": written("{n}\n{a} --> {b}\n{who}: {said}\n\n", times=FULL),
    "srt, dots": written("{n}\n{a}-->{b}\n{who}: {said}\n\n", times=VTT),
    "srt, spaces between": written("{n}\n{a} --> {b}\n{who}: {said}\n \n", times=SRT),
    "srt, a space inside": written("{n}\n{a} --> {b}\n \n{who}: {said}\n\n", times=SRT),
    "srt, empty cues": written("{n}\n{a} --> {a}\n\n9{n}\n{a} --> {b}\n{who}: {said}\n\n", times=SRT),
    "srt, styled": written("{n}\n{a} --> {b}\n{{\\an8}}<b>{who}:</b> <i>{said}</i>\n\n", times=SRT),
    "srt, brackets": written("{n}\n{a} --> {b}\n[{who}]: {said}\n\n", times=SRT),
    "srt, chevrons": written("{n}\n{a} --> {b}\n>> {who}: {said}\n\n", times=SRT),
    "sbv": written("{a},{b}\n{who}: {said}\n\n", times="0:{m:02}:{s:02}.000"),
    "ass": written("Dialogue: 0,{a},{b},Default,{who},0,0,0,,{{\\a99}}{said}\n", ASS_HEAD, times="0:{m:02}:{s:02}.00"),
    "ttml": written('<p begin="{a}" end="{b}" ttm:agent="{who}">{said}</p>', TTML_HEAD, "</div></body></tt>", "{t}s"),
    "old teams": written("{a} --> {b}\n{who}\n{said}\n", times="0:{m}:{s}.0"),
    "premiere": written("{a} - {b}\n{who}\n{said}\n\n", times="00:{m:02}:{s:02}:00"),
    "whisper's console": written("[{a} --> {b}]  {who}: {said}\n", times=VTT),
    "seconds in brackets": written("[{a} -> {b}] {who}: {said}\n", times="{t}.00s"),
    "range after the name": written("{who} ({a} - {b}): {said}\n"),
    "csv": written('{who},{a},{b},"{said}"\n', "Speaker Name,Start Time,End Time,Text\n", times=FULL),
    "csv, title rows": written("{a};{b};{who};{said}\n", "Roof call;;;\n;;;\nstart;end;speaker;text\n", times="{t},0"),
    "tsv, milliseconds": written("{a}\t{b}\t{who}\t{said}\n", "start\tend\tspeaker\ttext\n", times="{t}000"),
    "tsv, no header": written("{a}\t{b}\t{who}\t{said}\n", times="{t}.0"),
    "json lines": written('{{"speaker": "{who}", "start": {a}, "end": {b}, "text": "{said}"}}\n', times="{t}"),
    "podcast json": json.dumps(
        {
            "version": "1.0.0",
            "segments": [{"speaker": w, "body": t, "startTime": a, "endTime": b} for w, t, a, b in TALK],
        }
    ),
    "podlove": json.dumps(
        [{"voice": w, "speaker": "7", "text": t, "start_ms": a * 1000, "end_ms": b * 1000} for w, t, a, b in TALK]
    ),
    "assemblyai": json.dumps(
        {"utterances": [{"speaker": w, "text": t, "start": a * 1000, "end": b * 1000} for w, t, a, b in TALK]}
    ),
}
WITH_STARTS = {
    "teams": written("{who}   {a}\n{said}\n\n", "Roof call\nMay 3, 2024, 9:00AM\n1m 20s\n\n", times="{m}:{s:02}"),
    "teams, notices": written(
        "{who}   {a}\n{said}\n", f"{ANA} started transcription\n", f"{ANA} stopped transcription\n", "{m}:{s:02}"
    ),
    "teams, spelled": written("{who} {a}\n\n{said}\n\n", times="{m} minutes {s} seconds"),
    "teams, panel": written("{who}\n{a}\n{who} {a}\n{said}\n", times="{m} minutes {s} seconds"),
    "otter": written(
        "{who}  {a}  \n{said}\n\n",
        f"Roof call\nFri, May 03, 2024 9:00AM • 1:20\n\nSUMMARY KEYWORDS\nroof, tiles\n\nSPEAKERS\n{ANA}, {BEN}\n\n",
        "Transcribed by https://otter.ai\n",
        "{m}:{s:02}",
    ),
    "zoom captions": written("[{who}] {a}\n{said}\n\n", times=FULL),
    "zoom, time first": written("{a} {who}: {said}\n", times=FULL),
    "rev": written("{who} ({a}):\n{said}\n\n"),
    "fathom": written("{a} - {who}\n  {said}\n\n", times="{m}:{s:02}"),
    "fireflies": written("{who}: {a}\n{said}\n\n"),
    "descript": written("[{a}] **{who}:** {said}\n\n", "# Roof call\n\n", times=FULL),
    "time after the colon": written("{who}: [{a}] {said}\n\n", times=FULL),
    "three lines": written("{who}\n{a}\n{said}\n\n"),
    "time above": written("{a}\n{who}: {said}\n\n", times=FULL),
    "pipes": written("{a} | {who} | {said}\n", times=FULL),
    "markdown table": written("| {a} | {who} | {said} |\n", "| Time | Speaker | Text |\n|---|---|---|\n"),
    "markdown links": written("**{who}** [{a}](https://example.org/v): {said}\n\n"),
    "podcast html": written("<cite>{who}:</cite>\n<time>{a}</time>\n<p>{said}</p>\n", times="{m}:{s:02}"),
}
UNTIMED = {
    "name: text": written("{who}: {said}\n"),
    "header": written("{who}: {said}\n\n", f"Title: Roof call\nDate: 3 May 2024\nAttendees: {ANA}, {BEN}\n\n"),
    "attendee list": written("{who}: {said}\n", f"Roof call\nAttendees:\n- {ANA}\n- {BEN}\n\nTranscript\n"),
    "markdown": written("**{who}**: {said}\n\n", "---\ntitle: Roof call\n---\n\n## Part one\n\n"),
    "bullets": written("- {who}: {said}\n"),
    "label above": written("{who}:\n{said}\n\n"),
    "name above": written("{who}\n{said}\n\n"),
    "name as a heading": written("### {who}\n\n{said}\n\n"),
    "tab": written("{who}:\t{said}\n"),
    "csv": written('{n},"{said}",{who}\n', "id,Utterance,Speaker\n"),
    "json": json.dumps([{"speaker": who, "text": said} for who, said, _, _ in TALK]),
}


@pytest.mark.parametrize("kind", WITH_ENDS)
def test_formats_with_starts_and_ends(kind):
    assert read(WITH_ENDS[kind]) == TALK


@pytest.mark.parametrize("kind", WITH_STARTS)
def test_formats_with_only_starts(kind):
    assert read(WITH_STARTS[kind]) == [(who, said, start, None) for who, said, start, _ in TALK]


@pytest.mark.parametrize("kind", UNTIMED)
def test_formats_with_no_times(kind):
    assert read(UNTIMED[kind]) == [(who, said, None, None) for who, said, _, _ in TALK]


@pytest.mark.parametrize("kind", ["zoom vtt", "srt", "csv", "podcast json"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(tmp_path, kind, encoding, line_end):
    text = WITH_ENDS[kind].replace("Ruiz", "Muñoz").replace("I am", "I’m at the café")
    (path := tmp_path / "talk.txt").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert read_transcript(path) == read_text(text)


def test_teams_document(tmp_path):
    document = docx.Document()
    document.add_paragraph("Roof call-20240503_090000-Meeting Recording")
    document.add_paragraph("May 3, 2024, 9:00AM")
    for who, said, start, _ in TALK:
        document.add_paragraph(f"\n{who}   {start // 60}:{start % 60:02}\n{said}")
    document.save(path := tmp_path / "teams.docx")
    transcript = read_transcript(path)
    assert [(u.speaker, u.text, u.start) for u in transcript.utterances] == [turn[:3] for turn in TALK]
    assert (transcript.title, str(transcript.date)) == ("Roof call", "2024-05-03")


def test_table_in_a_document(tmp_path):
    document = docx.Document()
    table = document.add_table(0, 2)
    for row in [("Speaker", "Text"), *TALK]:
        for cell, text in zip(table.add_row().cells, row, strict=False):
            cell.text = text
    document.save(path := tmp_path / "table.docx")
    assert [(u.speaker, u.text) for u in read_transcript(path).utterances] == [turn[:2] for turn in TALK]


def test_google_meet():
    head = (
        f"Roof call (2024-05-03 09:00 GMT-4) - Transcript\nAttendees\n{ANA}, {BEN}, {BEN}'s Presentation\nTranscript\n"
    )
    foot = (
        "Meeting ended after 00:06:10 👋\nThis editable transcript was computer generated and might contain errors.\n"
    )
    transcript = read_text(f"{head}{ANA}: Hello.\n{BEN}: Hi.\n00:05:00\n{ANA}: Goodbye.\n{foot}")
    assert [(u.speaker, u.start, u.end) for u in transcript.utterances] == [
        (ANA, 0, None),
        (BEN, None, None),
        (ANA, 300, 370),
    ]
    assert (transcript.title, transcript.attendees) == ("Roof call", (ANA, BEN))


@pytest.mark.parametrize(
    "label",
    [
        "Ruiz, Ana",
        "Ana Ruiz (she/her)",
        "Ruiz, Ana (EXT)",
        "Dr. Ana Ruiz",
        "ana99",
        "SPEAKER_00",
        "ANA",
        "Ana’s iPhone",
        "Ana | Roofers Ltd",
        "李明",
        "Анна",
        "+1 555 0100",
        "Q",
        "Ana Ruiz - she/her",
        "ana@example.org",
        "Will",
        "Room 2",
    ],
)
@pytest.mark.parametrize("kind", ["zoom vtt", "name: text", "teams"])
def test_labels_as_people_type_them(kind, label):
    text = (WITH_ENDS | WITH_STARTS | UNTIMED)[kind].replace(ANA, label)
    assert [turn[:2] for turn in read(text)] == [(label if who == ANA else who, said) for who, said, _, _ in TALK]


@pytest.mark.parametrize("aside", ["Note: bring a ladder.", "The plan is this: wait.", "https://example.org is ours."])
def test_false_labels_stay_speech(aside):
    found = read(UNTIMED["name: text"] + aside)
    assert {who for who, *_ in found} == {ANA, BEN}
    assert found[-1][1].endswith(aside)


def cues(*texts):
    return "WEBVTT\n\n" + "".join(f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{text}\n\n" for n, text in enumerate(texts))


def test_a_label_holds_until_the_next():
    found = read(cues("Ana: We could", "wait a week.", "Note: it may rain.", "Ben: Or not.", "I'd go on."))
    assert [who for who, *_ in found] == ["Ana", "Ana", "Ana", "Ben", "Ben"]


def test_chevrons_end_a_turn():
    found = read(cues("&gt;&gt; ANA: We could", "wait. &gt;&gt; Why?", "It's dry.", ">> BEN: True."))
    assert [turn[:2] for turn in found] == [
        ("ANA", "We could"),
        ("ANA", "wait."),
        (None, "Why?"),
        (None, "It's dry."),
        ("BEN", "True."),
    ]


def test_captions_without_labels_have_no_speakers():
    found = read(cues("Warning: hot tiles", "so wear gloves", "Step one: lift", "then drop", "42", "yes", "yes"))
    assert {who for who, *_ in found} == {None}
    assert [said for _, said, *_ in found][-3:] == ["42", "yes", "yes"]


def test_youtube_rolling_captions():
    text = (
        "WEBVTT\nKind: captions\nLanguage: en\n\n"
        "00:00:01.000 --> 00:00:02.990 align:start position:0%\n \nthe<00:00:01.500><c> roof</c>\n\n"
        "00:00:02.990 --> 00:00:03.000 align:start position:0%\nthe roof\n \n\n"
        "00:00:03.000 --> 00:00:04.990 align:start position:0%\nthe roof\nis<00:00:04.000><c> done</c>\n\n"
        "00:00:04.990 --> 00:00:05.000 align:start position:0%\nis done\n \n\n"
        "00:00:05.000 --> 00:00:07.000 align:start position:0%\nis done\nfinally\n"
    )
    utterances = read_text(text).utterances
    assert [u.text for u in utterances] == ["the roof", "is done", "finally"]
    assert [word[:2] for word in utterances[1].words] == [("is", 3), ("done", 4)]


def test_youtube_panel():
    assert read("Intro\n0:01\nthe roof\n0:04\nis done\n1:00:07\nfinally") == [
        (None, "the roof", 1, None),
        (None, "is done", 4, None),
        (None, "finally", 3607, None),
    ]


def test_prose_keeps_every_word_and_invents_nothing():
    text = "We met at 10:30 on the roof.\nOne thing was clear: it leaks.\n\n12:15 was lunch. Remember: bring a hat."
    found = read(text)
    assert " ".join(said for _, said, _, _ in found).split() == text.split()
    assert {(who, start) for who, _, start, _ in found} == {(None, None)}


def test_speech_that_looks_like_markup_is_kept():
    said = "If a < b && c > d, use <script> or **kwargs"
    assert read(cues(f"Ana: {said}", "Ben: Fine."))[0][1] == said
