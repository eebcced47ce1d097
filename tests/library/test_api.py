"""The library through `Talktree`."""

import datetime
import shutil
from importlib.resources import files
from itertools import pairwise

import numpy as np
import pytest

from talktree.api import EXPORTS, Talktree
from talktree.errors import InputError, NotFoundError
from talktree.transcript.clock import clock
from talktree.transcript.words import count_words
from tests.fake_openai import Reply
from tests.meetings import GARDEN, JANUARY, add_meetings, long_meeting


def test_a_known_talk_is_one_recording_however_it_is_saved(app, tmp_path):
    (tmp_path / "Planning 2026-01-12.txt").write_text(JANUARY)
    (tmp_path / "copy.txt").write_text(JANUARY.replace("\n", "\r\n"), encoding="utf-16", newline="")
    first = app.add("Planning 2026-01-12.txt")
    assert first.date == datetime.date(2026, 1, 12)
    assert app.add("copy.txt") == first
    assert app.recordings() == [first]


def test_media_stays_where_it_is_unless_it_is_copied(app, tmp_path):
    for name in ("meeting.vtt", "meeting.mp3"):
        shutil.copy(files("talktree.sample") / name, tmp_path)
    recording = app.add("meeting.vtt")
    assert recording.media == str(tmp_path / "meeting.mp3")
    copy = app.update(recording.id, media="meeting.mp3", copy=True).media
    assert copy.startswith(str(app.settings.home))
    app.remove(recording.id)
    assert (tmp_path / "meeting.mp3").exists()
    assert not list(app.settings.home.rglob("*.mp3"))


def test_a_recording_is_named_by_a_unique_part_of_its_title(app):
    january, *_ = add_meetings(app)
    assert app.recording("JANUARY") == january
    with pytest.raises(NotFoundError, match="2 recordings match"):
        app.recording("planning")


def test_cancelling_adds_nothing(app):
    def cancel(stage, share):
        if stage == "Saving":
            raise InterruptedError

    with pytest.raises(InterruptedError):
        app.add_text(JANUARY, progress=cancel)
    assert app.recordings() == []


def test_every_depth_covers_the_recording_without_gaps(app):
    recording = app.add_text(long_meeting(40))
    for depth, count in enumerate(app.depths(recording.id)):
        chapters = app.summary(recording.id, depth)
        assert len(chapters) == count == len({chapter.title for chapter in chapters})
        assert (chapters[0].start, chapters[-1].end) == (0, recording.duration)
        assert all(a.end == b.start and a.lines[1] == b.lines[0] for a, b in pairwise(chapters))
        assert all(c.lines[0] <= point.line < c.lines[1] for c in chapters for point in c.points)


def test_an_edit_leaves_other_chapters_alone_and_lasts(app, sample):
    before = app.chapters(sample, count=5)
    after = app.split_chapter(sample, before[2].id, count=5)
    assert after[:2] + after[4:] == before[:2] + before[3:]
    with Talktree() as again:
        assert again.chapters(sample) == after
        assert again.merge_chapters(sample, 3) == before
    assert app.chapters(sample) == before


def test_a_rename_shows_everywhere_at_once(app, sample):
    app.rename_speaker(sample, "Speaker 2", "Zofia Nowak")
    assert "Zofia Nowak" in {utterance.speaker for utterance in app.transcript(sample)}
    assert "Zofia Nowak" in app.search("the budget for this year")[0].speakers
    assert app.ask("What did Zofia say about the budget?").quotes[0].speaker == "Zofia Nowak"
    assert all("Zofia Nowak" in app.export(sample, format) for format in ("vtt", "srt", "text", "json", "notes"))
    assert app.clear_speaker(sample, "Zofia")[1].name is None


def test_merged_labels_are_one_speaker_until_one_is_cleared(app, sample):
    before = app.speakers(sample)
    hannah, _ = app.merge_speakers(sample, "Speaker 3", "Hannah")
    assert (hannah.merged, hannah.words) == (["Speaker 3"], before[0].words + before[2].words)
    assert len(app.clear_speaker(sample, "Speaker 3")) == 3
    with pytest.raises(InputError):
        app.merge_speakers(sample, "Hannah", "Speaker 1")


def test_the_json_export_reads_back_whole(app, sample, tmp_path):
    (tmp_path / "out.json").write_text(app.export(sample, "json"))
    with Talktree(tmp_path / "other") as other:
        assert other.transcript(other.add("out.json").id) == app.transcript(sample)
    assert all(app.export(sample, format) for format in EXPORTS)


@pytest.mark.parametrize("words", [20, 150, 1000])
def test_search_gives_verbatim_passages_within_the_words(app, sample, words):
    passages = app.search("battery problems", words=words)
    whole = " ".join(utterance.text for utterance in app.transcript(sample))
    assert 0 < sum(count_words(passage.text) for passage in passages) <= words
    assert all(passage.text in whole for passage in passages)


def test_quotes_link_to_the_moment_on_the_web(app, sample):
    app.update(sample, url="https://www.youtube.com/watch?v=abcdefghijk")
    quote = app.ask("When is the launch?").quotes[0]
    assert f"t={int(quote.start)}" in quote.url
    with pytest.raises(InputError):
        app.update(sample, url="javascript:alert(1)")


def test_changing_the_embedder_indexes_again_and_vectors_never_mix(app, server):
    def embed(request):
        rows = [np.bincount([ord(c) % 26 for c in text], minlength=26).tolist() for text in request.json["input"]]
        return Reply(body={"data": [{"index": at, "embedding": row} for at, row in reversed(list(enumerate(rows)))]})

    server.respond = embed
    garden = app.add_text(GARDEN)
    app.rename_speaker(garden.id, "Lena", "Lena Koch")
    with Talktree(embedding_base_url=server.url, embedding_model="letters") as remote:
        remote.add_text(JANUARY)
        assert "Lena Koch" in remote.search("slugs on the lettuce")[0].speakers
    assert any("Copper tape" in str(request.json["input"]) for request in server.requests)
    server.requests.clear()
    assert app.search("slugs on the lettuce")[0].recording == garden.id
    assert not server.requests


def test_announced_topics_start_chapters_and_name_them(app, sample):
    lines = app.lines(sample)
    chapters = {lines[chapter.lines[0]].text: chapter.title for chapter in app.chapters(sample)}
    assert chapters["The last topic is hiring for the summer."] == "Hiring for the summer"
    assert chapters["Next is the budget."] == "Budget"


def test_times_of_day_are_kept_but_lengths_exports_and_media_count_from_the_first_word(app, sample, tmp_path):
    said = [line.partition("] ")[2].split(": ") for line in long_meeting(12).splitlines()]
    captions = "".join(f"[{who}] {clock(50_400 + 6 * at)}\n{text}\n\n" for at, (who, text) in enumerate(said))
    recording = app.add_text(captions)
    assert (recording.start, recording.duration) == (50_400, pytest.approx(720, abs=3))
    assert app.transcript(recording.id)[0].start == 50_400
    assert app.export(recording.id, "youtube", count=3).splitlines()[1].startswith("4:00 ")
    assert app.ask("Explain 1:00 to 1:10", recording.id).quotes[0].start == 50_460
    attached = app.update(recording.id, media=app.recording(sample).media, remark=lambda warning: None)
    assert (attached.start, app.lines(attached.id)[1].start) == (0, 6)
    app.remove(recording.id)
    (tmp_path / "captions.txt").write_text(captions)
    played = app.add(tmp_path / "captions.txt", media=app.recording(sample).media, remark=lambda warning: None)
    assert (played.start, app.transcript(played.id)[1].start) == (0, 6)
