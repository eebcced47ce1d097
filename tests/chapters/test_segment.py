import csv
import json
from dataclasses import replace

import pytest

from talktree.chapters.evaluate import evaluate
from talktree.chapters.segment import METHODS, build_outline
from talktree.errors import InputError
from talktree.models.embedder import local_embedder
from talktree.models.timelines import build_timeline
from talktree.settings import load_settings
from talktree.transcript.readers.files import read_text
from talktree.transcript.readers.native import write_native
from talktree.transcript.types import Action
from tests.meetings import long_meeting
from tests.timelines import timeline_of

MEETING = long_meeting(16)
CHANGES = [240, 480, 720]


def times(timeline, spans):
    return [timeline.sentences[span.first].start for span in spans[1:]]


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_clear_changes_of_topic(method):
    timeline = build_timeline(read_text(MEETING), load_settings())
    spans = build_outline(timeline, method, embedder=local_embedder(), window=3).cut(count=4)
    assert times(timeline, spans) == pytest.approx(CHANGES, abs=6 if method == "talktree" else 18)


@pytest.mark.parametrize("cues", ["one word each", "one long turn"])
def test_chapters_start_at_sentences_whatever_the_cues(cues):
    text = " ".join(utterance.text for utterance in read_text(MEETING).utterances)
    timeline = timeline_of([("Ana", part) for part in (text.split() if cues == "one word each" else [text])])
    spans = build_outline(timeline).cut(count=4)
    assert [timeline.text(span).split()[:3] for span in spans] == [
        ["At", "the", place] for place in ("orchard", "harbour", "school", "clinic")
    ]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sentences", [1, 2, 3, 8])
def test_a_clip_has_one_chapter_or_more(method, sentences):
    timeline = timeline_of([("Ana", "We start now.")] * sentences)
    assert build_outline(timeline, method, embedder=local_embedder()).cut()[-1].stop == len(timeline)


def test_a_screen_action_draws_a_boundary_and_is_searchable(app, tmp_path):
    shown = replace(read_text(long_meeting(4)), actions=(Action("command", "kubectl rollout restart checkout", 101),))
    (tmp_path / "demo.json").write_text(write_native(shown))
    id = app.add(tmp_path / "demo.json").id
    assert app.chapters(id, count=2)[1].start == pytest.approx(101, abs=6)
    assert app.chapters(app.add_text(long_meeting(4)).id, count=2)[1].start != pytest.approx(101, abs=6)
    assert "kubectl" in app.search("kubectl rollout", id, words=20)[0].text


def test_the_export_formats(app):
    id = app.add_text(MEETING, title="A; b=c").id
    app.rename_chapter(id, 2, "Boats <at> 10:30", count=4)
    assert app.export(id, "youtube").splitlines()[1] == "4:00 Boats ‹at› 10∶30"
    assert app.export(id, "youtube").startswith("0:00 ")
    listed = json.loads(app.export(id, "podcast"))["chapters"]
    assert [each["startTime"] for each in listed] == [0, *(each.start for each in app.chapters(id)[1:])]
    assert "00:04:00.000 --> 00:08:00.000\nBoats &lt;at&gt; 10:30" in app.export(id, "chapters-vtt")
    assert app.export(id, "ffmetadata").startswith(";FFMETADATA1\ntitle=A\\; b\\=c\n")
    assert "Boats \\<at\\> 10:30 (4:00)" in app.export(id, "notes")
    with pytest.raises(InputError, match="three chapters"):
        app.export(id, "youtube", count=2)


def test_evaluating_a_folder(tmp_path):
    with pytest.raises(InputError, match="holds no Podcasting"):
        evaluate(tmp_path, tmp_path / "out", load_settings())
    labels = [{"startTime": start} for start in (0, *CHANGES)] + [{"startTime": 100, "toc": False}]
    (tmp_path / "ep.1.chapters.json").write_text(json.dumps({"chapters": labels}), encoding="utf-8-sig")
    with pytest.raises(InputError, match="no transcript beside it"):
        evaluate(tmp_path, tmp_path / "out", load_settings())
    (tmp_path / "ep.1.txt").write_text(MEETING)
    rows = evaluate(tmp_path, tmp_path / "out", load_settings(), windows=[2, 4], gaps=[3])
    assert len(rows) == 2 * (1 + 2 + 2)
    [ours] = [row for row in rows if (row["method"], row["count"]) == ("talktree", "true")]
    assert (ours["f1"], ours["within_3_sentences"], ours["chapters"]) == (1, 1, 4)
    assert ours["pk"] < 0.05
    for name in ("overall.csv", "ep.1.csv"):
        assert len(list(csv.DictReader((tmp_path / "out" / name).read_text().splitlines()))) == len(rows)
    assert (tmp_path / "out" / "ep.1.png").read_bytes().startswith(b"\x89PNG")
