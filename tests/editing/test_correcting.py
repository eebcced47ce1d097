"""Correcting words and speakers, replacing a transcript, and joining two."""

import json
import wave
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import pytest

from talktree.cli import main
from talktree.errors import InputError, NotFoundError
from talktree.models.embedder import LocalEmbedder
from tests.meetings import FEBRUARY, GARDEN, JANUARY, long_meeting


@pytest.fixture
def embedded(monkeypatch):
    """The texts that the real embedder is given."""
    texts, embed = [], LocalEmbedder.embed
    monkeypatch.setattr(LocalEmbedder, "embed", lambda self, new, *rest: texts.extend(new) or embed(self, new, *rest))
    return texts


def test_a_replacement_reaches_everything_and_embeds_only_its_lines(app, sample, embedded):
    before, chapters = app.lines(sample), app.chapters(sample)
    app.ask("What about the warranty?", sample, conversation="chat")
    embedded.clear()
    count = app.replace_text(sample, "warranty", "guarantee")
    changed = [new.text for old, new in zip(before, app.lines(sample), strict=True) if old != new]
    assert count >= len(changed) > 0
    assert embedded == changed
    assert [(line.start, line.end) for line in app.lines(sample)] == [(line.start, line.end) for line in before]
    assert [chapter.lines for chapter in app.chapters(sample)] == [chapter.lines for chapter in chapters]
    seen = [app.summary(sample, depth=2), app.recording(sample), *(app.export(sample, f) for f in ("srt", "notes"))]
    assert "warranty" not in str(seen).lower()
    assert "guarantee" in app.search("guarantee")[0].text
    assert "guarantee" in str(app.turns("chat")[0].answer.quotes)


def test_a_misheard_name_that_became_a_speakers_is_corrected(app, sample):
    app.replace_text(sample, "Maria", "Mariya")
    assert "Mariya" in [speaker.name for speaker in app.speakers(sample)]


def test_stored_answers_open_after_their_lines_have_moved_or_gone(app):
    id = app.add_text(GARDEN).id
    [quote, *_] = app.ask("When is the garlic harvested?", id, conversation="chat").quotes
    app.edit_line(id, 0, "")
    moved = app.turns("chat")[0].answer.quotes[0]
    assert (moved.text, moved.lines[0]) == (quote.text, quote.lines[0] - 1)
    for _ in range(2):
        app.edit_line(id, 1, "")
    gone = app.turns("chat")[0].answer.quotes[0]
    assert (gone.text, gone.lines) == (quote.text, (0, 1))
    with pytest.raises(InputError, match="without words"):
        app.edit_line(id, 0, "")


def test_lines_are_given_to_another_speaker_and_names_stay(app, sample):
    lines, names = app.lines(sample), {speaker.label: speaker.name for speaker in app.speakers(sample)}
    other = next(line for line in lines if line.label != lines[0].label)
    first, stop = app.turn_at(sample, 0)
    app.assign_lines(sample, (first, stop), other.speaker)
    assert {line.speaker for line in app.lines(sample)[: stop + 1]} == {other.speaker}
    assert {speaker.label: speaker.name for speaker in app.speakers(sample)} == names
    assert app.assign_lines(sample, 1, "Zoë")[1].speaker == "Zoë"
    assert f"Zoë: {lines[1].text}" in app.export(sample, "text")
    assert lines[1].text in app.search(lines[1].text, sample, speaker="Zoë")[0].text
    app.assign_lines(sample, 1, other.speaker)
    assert len(app.speakers(sample)) == len(names)


def test_bad_edits_change_nothing(app):
    id = app.add_text(GARDEN).id
    for error, edit in [
        (NotFoundError, lambda: app.edit_line(id, -1, "Hello")),
        (NotFoundError, lambda: app.assign_lines(id, (2, 99), "Al")),
        (NotFoundError, lambda: app.replace_in_collection("None such", "a", "b")),
        (InputError, lambda: app.edit_line(id, 0, "?!")),
        (InputError, lambda: app.edit_line(id, 0, "word " * 500)),
        (InputError, lambda: app.edit_line(id, 0, "Hello", was="Something else")),
        (InputError, lambda: app.replace_text(id, " ", "b")),
        (InputError, lambda: app.replace_text(id, "slugs", "snails", remember=True)),
        (InputError, lambda: app.join(id, id)),
    ]:
        with pytest.raises(error):
            edit()
    assert app.replace_text(id, "slug", "snail") == 0
    assert app.history(id).undo == []


def test_a_collection_is_previewed_replaced_and_remembered(app):
    app.add_text(JANUARY + "Ana Silva: Portoh is far.", collection="Planning")
    outside = app.add_text(GARDEN + "Lena Fischer: I like Porto.").id
    preview = app.preview_replacement("porto", "Oporto", collection="planning")
    assert [match.text for match in preview.matches] == ["Porto", "Porto"]
    assert [alike.text for alike in preview.sound_alikes] == ["Portoh"]
    assert app.replace_in_collection("planning", "porto", "Oporto", remember=True) == 2
    assert "Portoh" in app.export(preview.matches[0].recording, "text")
    assert "like Porto" in app.export(outside, "text")
    assert app.vocabulary("Planning") == ["Oporto"]

    later = app.add_text(FEBRUARY, collection="Planning").id
    assert "in Oporto" in app.export(later, "text")
    assert app.add_text(FEBRUARY).id == later
    app.forget_replacement("Planning", "Porto")
    assert "Porto" in app.export(app.add_text("Al: Porto again.", collection="Planning").id, "text")


@pytest.mark.parametrize("kind", ["vtt", "text", "bare", "renumbered"])
def test_a_corrected_file_keeps_times_chapters_and_names(app, sample, tmp_path, embedded, kind):
    app.rename_chapter(sample, 3, "Mine")
    app.rename_speaker(sample, "Daniel", "Dan Okafor")
    lines, chapters, speakers = app.lines(sample), app.chapters(sample), app.speakers(sample)
    if kind == "bare":
        text = "\n".join(line.text for line in lines)
    elif kind == "renumbered":
        text = "\n".join(f"Speaker {4 - int(line.label[-1])}: {line.text}" for line in lines)
    else:
        text = app.export(sample, kind)
    (path := tmp_path / f"corrected.{'vtt' if kind == 'vtt' else 'txt'}").write_text(text.replace("warranty", "pledge"))
    embedded.clear()
    app.update(sample, transcript=path)
    assert embedded and all("pledge" in text for text in embedded)
    for old, new in zip(lines, app.lines(sample), strict=True):
        assert replace(new, start=old.start, end=old.end) == replace(old, text=old.text.replace("warranty", "pledge"))
        assert new.start == pytest.approx(old.start, abs=0.3)
    assert [chapter.lines for chapter in app.chapters(sample)] == [chapter.lines for chapter in chapters]
    assert app.chapters(sample)[2].title == "Mine"
    assert [(s.label, s.name, s.source) for s in app.speakers(sample)] == [
        (s.label, s.name, s.source) for s in speakers
    ]
    assert app.add(path).id == sample
    app.undo(sample)
    assert app.lines(sample) == lines


def test_only_a_near_duplicate_is_offered(app):
    text = long_meeting(5)
    first, other = app.add_text(text).id, app.add_text(long_meeting(5, seed=1)).id
    corrected = app.add_text(text.replace("cider", "perry").replace("Tom Baker", "Tom Barker")).id
    assert (app.near_duplicate(first), app.near_duplicate(other)) == (None, None)
    assert app.near_duplicate(corrected).id == first
    app.supersede(first, corrected)
    assert [recording.id for recording in app.recordings()] == [first, other]
    assert {speaker.name for speaker in app.speakers(first)} == {"Ana Silva", "Tom Barker"}


def write_sound(path, seconds, rate):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((8000 * np.sin(np.arange(seconds * rate) / 9)).astype("<i2").tobytes())


def write_video(path, seconds, _):
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate=2, width=64, height=36)
        for shade in range(2 * seconds):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((36, 64, 3), shade, np.uint8))))
        container.mux(stream.encode())


@pytest.mark.parametrize(("write", "ending"), [(write_sound, "wav"), (write_video, "mkv")])
def test_two_parts_are_joined_with_their_edits_and_media(app, tmp_path, write, ending):
    ids = []
    for part, (rate, topic) in enumerate([(8000, "apples"), (16000, "boats")]):
        said = f"[0:00] Speaker 1: We start on {topic}.\n[0:04] Speaker 2: I like {topic}.\n[0:08] Speaker 1: Good."
        (tmp_path / f"{part}.txt").write_text(said)
        write(tmp_path / f"{part}.{ending}", 10, rate)
        ids.append(app.add(tmp_path / f"{part}.txt", media=tmp_path / f"{part}.{ending}", copy=True).id)
        app.rename_speaker(ids[-1], f"Speaker {part + 1}", "Ana")
        app.rename_chapter(ids[-1], 1, topic)
    before = app.recording(ids[0])
    joined = app.join(*ids)
    assert [line.speaker for line in app.lines(joined.id)] == [
        "Ana",
        "Speaker 2",
        "Ana",
        *["Speaker 1 (2)", "Ana"],
        "Speaker 1 (2)",
    ]
    assert [line.start for line in app.lines(joined.id)] == pytest.approx([0, 4, 8, 10, 14, 18])
    assert [(chapter.title, chapter.start) for chapter in app.chapters(joined.id)] == [("apples", 0), ("boats", 10)]
    with av.open(joined.media) as container:
        assert container.duration / 1e6 == pytest.approx(joined.duration, abs=0.2) == pytest.approx(20, abs=0.2)
        assert ending == "wav" or len(list(container.decode(video=0))) == 40
    app.undo(joined.id)
    assert app.recording(joined.id) == before
    assert Path(before.media).exists()
    app.redo(joined.id)
    app.remove(ids[1])
    assert "boats" in app.search("boats")[0].text


def test_undoing_a_shift_of_times_takes_the_media_off_too(app, tmp_path):
    before = app.add_text("[14:00:00] Ana: We start now.\n[14:00:04] Tom: Good, go on.")
    write_sound(tmp_path / "call.wav", 8, 8000)
    attached = app.update(before.id, media=tmp_path / "call.wav")
    assert app.lines(before.id)[1].start == 4
    app.undo(before.id)
    assert app.recording(before.id) == before
    app.redo(before.id)
    assert app.recording(before.id) == attached


def test_edits_at_the_same_time_are_all_kept(app):
    id = app.add_text(JANUARY).id
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda line: app.edit_line(id, line, f"Line {line}."), range(4)))
    assert [line.text for line in app.lines(id)[:4]] == [f"Line {line}." for line in range(4)]


def test_a_spoken_placeholder_stays_as_it_was_said(app):
    said = "The release handle @S2 owns the warehouse lease in Porto, and @S2 pays the rent."
    id = app.add_text(f"Ana Silva: {said}\nTom Baker: Fine.", title="About @S1").id
    seen = str([app.summary(id), app.chapters(id), app.ask("Summarize this recording", id).text])
    assert "handle @S2" in seen and "About @S1" in seen
    assert "handle Tom" not in seen


def test_the_commands(app, capsys):
    def run(*words):
        main(words)
        return capsys.readouterr().out

    app.add_text(JANUARY, title="January", collection="Planning")
    assert "«Porto»" in run("replace", "Porto", "Oporto", "--preview")
    assert run("replace", "Porto", "Oporto", "--collection", "Planning", "--remember").startswith("Replaced 2 matches.")
    assert run("replacements", "Planning") == "Porto → Oporto\n"
    assert run("lines", "--edit", "1", "Hello. Welcome.") == "   1. Ana Silva: Hello.\n   2. Ana Silva: Welcome.\n"
    assert run("lines", "--assign", "2", "Bo", "--turn").count("Bo: ") == 2
    assert run("undo") == "Undone: Give 2 lines to Bo\n"
    assert run("history").endswith("2. Edit a line\n  3. Give 2 lines to Bo (undone)\n")
    assert json.loads(run("redo", "--json")) == {"redone": "Give 2 lines to Bo"}
    with pytest.raises(SystemExit, match="no line number"):
        run("lines", "--edit", "one", "Hello")
    app.add_text(FEBRUARY, title="February")
    assert "was removed" in run("join", "January", "February", "--remove")
    assert "checkout page" in run("transcript")
