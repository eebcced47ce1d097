"""Minutes with no chat model."""

import io
from html import escape

import docx
import numpy as np
import pytest
from markdown_it import MarkdownIt

from talktree.api import Talktree
from talktree.chapters.export import plain
from talktree.cli import main
from talktree.cli.saving import format_of
from talktree.errors import InputError, NotFoundError
from talktree.language.deadlines import deadline_in
from talktree.library.documents import MINUTES_FORMATS
from talktree.models.embedder import ENGLISH
from talktree.summaries import extractive
from talktree.summaries.scorer import ACTS, Scores, scores_of
from talktree.summaries.templates import parse_template
from tests.meetings import GARDEN
from tests.summaries.recordings import FLOUR, ROUTES, bakery_text
from tests.timelines import timeline_of

CLINIC = """Noor: The flu jabs arrived late again, and the fridge in room two is full.
Piet: We could borrow the pharmacy's fridge or hire one for the season.
Noor: Hiring is simpler. Fine, we'll hire a fridge until February.
Piet: Leave the fridge company to me, I'll ring them on Monday.
Noor: Patients complain about the queue at the front desk every morning.
Piet: Most of them only want a repeat prescription.
Noor: Whether we can afford a second receptionist is still undecided.
"""
GERMAN = """Jonas: Das Dach der Turnhalle ist seit dem Sturm undicht, und der Boden quillt auf.
Katrin: Die Reparatur kostet ungefähr achttausend Euro.
Jonas: Gut, dann ist es beschlossen, wir lassen das Dach im Sommer reparieren.
Katrin: Ich schicke den Antrag bis Freitag an die Versicherung.
Jonas: Die Kinder turnen im Moment draußen auf dem Sportplatz.
"""


@pytest.fixture
def id(app):
    return app.add_text(bakery_text(), title="Bakery", date="2026-03-02").id


def item_with(items, words):
    [found] = [item for item in items if words in item.text]
    return found


def test_a_meeting_gets_its_decisions_tasks_and_points_each_once(app, id):
    minutes = app.minutes(id)
    assert (minutes.template, set(minutes.attendees)) == ("minutes", {"Ana", "Ben", "Cleo"})
    assert item_with(minutes.decisions, "order the new oven in October").likely
    task = item_with(minutes.actions, "to the dealer")
    assert (task.owner, task.due, task.end is not None, "dealer" in task.quote) == ("Ben", "by Friday", True, True)
    assert item_with(minutes.actions, "contact the mill").owner == "Cleo"
    notes = app.export(id, "notes")
    assert len(bullets := [line for line in notes.splitlines() if line.startswith("- ")]) == len(set(bullets))
    assert all(item.text[:20] in notes for item in minutes.overview)
    assert "## Decisions (likely)" in notes and "hear me" not in notes


def test_other_wordings_and_languages_need_no_list_of_phrases(app):
    clinic, german = (app.minutes(app.add_text(text).id) for text in (CLINIC, GERMAN))
    assert item_with(clinic.decisions + clinic.actions, "hire a fridge")
    assert item_with(clinic.actions, "ring them").owner == "Piet"
    assert item_with(clinic.questions, "second receptionist")
    assert item_with(german.decisions, "reparieren")
    assert item_with(german.actions, "Versicherung").due == "bis Freitag"


@pytest.mark.parametrize(("settles", "recorded", "listed"), [(0.1, 0.5, True), (0.3, 0.01, False)])
def test_a_doubtful_decision_is_listed_only_if_minutes_would_record_it(settles, recorded, listed):
    timeline = timeline_of([*FLOUR, *ROUTES])
    acts = {act: np.full(len(timeline), 1e-4) for act in ACTS}
    outcome, highlight = np.full((2, len(timeline)), 0.01)
    at = int(timeline.words.argmax())
    acts["decision"][at], outcome[at], highlight[at] = settles, recorded, 0.9
    digest, scores = extractive.digest(timeline, [timeline.whole]), Scores(acts, outcome, highlight, "meeting")
    draft = extractive.draft(timeline, digest, scores, [timeline.whole], timeline.labels)
    assert [item.key for item in draft.items if item.kind == "decisions"] == [at] * listed


def test_an_advert_is_left_out():
    advert = [
        "This episode is sponsored by Crumbly, the delivery app for bakeries.",
        "Crumbly plans delivery routes for 4,000 bakeries and saves each 3 hours of van time.",
        "Go to crumbly.com and use the code LOAF for a free month.",
    ]
    timeline = timeline_of([*FLOUR, *(("Ana", text) for text in advert), *ROUTES])
    digest, scores = extractive.digest(timeline, [timeline.whole]), scores_of(timeline, ENGLISH)
    draft = extractive.draft(timeline, digest, scores, [timeline.whole], timeline.labels)
    texts = [each.text for each in (*draft.items, *extractive.summary(timeline, digest, scores, timeline.whole, 4))]
    assert texts and not any("rumbly" in text for text in texts)


def test_it_never_says_that_there_were_none(app):
    app.add_text(GARDEN)
    assert "I can miss some" in app.run_tool("outcomes", {"kind": "decisions"}).text


def test_edits_last_follow_a_rename_and_a_correction_and_can_be_undone(app, id):
    before = app.minutes(id)
    task, decision = item_with(before.actions, "dealer"), item_with(before.decisions, "October")
    app.edit_item(id, task.id, text="Ben orders the oven from the dealer.", due="", done=True)
    app.delete_item(id, decision.id)
    added = app.add_item(id, "question", "Who pays for @S1's <b>cable</b>?", at=61)
    app.rename_speaker(id, "Ben", "Benno")
    app.replace_text(id, "dealer", "importer")
    with Talktree() as again:
        minutes = again.minutes(id)
    task = item_with(minutes.actions, "importer")
    assert (task.text, task.owner, task.due) == ("Benno orders the oven from the importer.", "Benno", None)
    assert (task.done, task.likely, task.source) == (True, False, "person")
    assert not any("October" in item.text for item in minutes.decisions)
    assert minutes.questions == (added,) and (added.text, added.start) == ("Who pays for @S1's <b>cable</b>?", 60)
    assert "<b>" not in app.export(id, "notes").replace("\\<", "")
    for _ in range(5):
        app.undo(id)
    assert app.minutes(id) == before

    for error, wrong in [
        (NotFoundError, lambda: app.edit_item(id, "nothing", done=True)),
        (InputError, lambda: app.edit_item(id, decision.id, done=True)),
        (InputError, lambda: app.edit_item(id, decision.id, text=" ")),
        (InputError, lambda: app.add_item(id, "poems", "Roses")),
        (InputError, lambda: app.add_item(id, "points", "Roses", line=999)),
        (InputError, lambda: app.add_item(id, "points", "Roses " * 999)),
        (InputError, lambda: app.minutes(id, "../secrets")),
    ]:
        with pytest.raises(error):
            wrong()
    assert app.minutes(id) == before


def test_every_template_exports_what_it_shows(app, id):
    (folder := app.settings.home / "templates").mkdir()
    (folder / "short.md").write_text("# Short\n##\n> Dear all,\n## To do\n{{ actions }}\n## Risks\nList the risks.")
    for name in app.templates():
        minutes = app.minutes(id, name)
        items = [i for s in minutes.sections for i in (*s.items, *(p for topic in s.topics for p in topic.points))]
        word = docx.Document(io.BytesIO(app.export_minutes(minutes, "docx")))
        for text in ("\n".join(each.text for each in word.paragraphs), app.export_minutes(minutes, "text").decode()):
            assert items and all(text.count(item.text) == 1 for item in items)
    quiz = app.minutes(id, "lecture").sections[-1].items
    assert quiz and all("_____" in item.text and item.answer.lower() in item.quote.lower() for item in quiz)
    app.choose_template(id, "short")
    assert "Dear all," in (notes := app.export(id, "notes")) and "needed to write: Risks" in notes


@pytest.mark.parametrize("text", ["No headings.", "## A\n{{ nothing }}", "## A\n{{ actions }}{{ quiz }}"])
def test_a_broken_template_says_what_to_change(text):
    with pytest.raises(InputError, match="mine"):
        parse_template("mine", text)


def test_what_someone_still_owes_comes_with_its_later_mention(app, id):
    later = "Cleo: I contacted the mill, and the trial batch comes on Monday.\nAna: The cafes like the new rolls."
    app.add_text(later, title="Next week", date="2026-03-09")
    app.edit_item(id, item_with(app.minutes(id).actions, "dealer").id, done=True)
    owed = app.run_tool("outcomes", {"kind": "actions", "speaker": "Cleo"}).text
    assert "contact the mill" in owed and "Later, in Next week (2026-03-09): Cleo: I contacted" in owed
    assert "dealer" not in owed + app.run_tool("outcomes", {"kind": "actions", "open_only": True}).text
    caught_up = app.run_tool("minutes", {}).text
    assert caught_up.index("Bakery (2026-03-02)") < caught_up.index("October") < caught_up.index("Next week")


@pytest.mark.parametrize(
    "text", ["1. Go on April 28. R&D (2) a_b", "# _a_ *b* &amp; <i> [c](d) `e` #", "- 5) x", "7) $5 and $6"]
)
def test_markdown_shows_text_as_it_is(text):
    assert MarkdownIt().render(f"## {plain(text)}\n\n{plain(text)}") == "<h2>{0}</h2>\n<p>{0}</p>\n".format(
        escape(text)
    )
    assert plain("On April 28. R&D (2) gets $5 or $6.") == "On April 28. R&D (2) gets $5 or $6."


def test_a_files_ending_must_be_one_that_can_be_written():
    assert (format_of("a.MD", MINUTES_FORMATS), format_of("notes", MINUTES_FORMATS)) == ("markdown", "text")
    with pytest.raises(InputError, match="docx"):
        format_of("a.pdf", MINUTES_FORMATS)


def test_the_command_edits_and_writes_a_word_file(id, capfd, tmp_path):
    main(["minutes", "--add", "action", "--text", "Buy yeast.", "--owner", "Cleo", "--ids"])
    line = next(line for line in capfd.readouterr().out.splitlines() if "Buy yeast. (Owner: Cleo) #" in line)
    main(["minutes", "--done", line.rpartition(" ")[2], "-o", "minutes.docx"])
    assert "☑ Buy yeast. (Owner: Cleo)" in [each.text for each in docx.Document(tmp_path / "minutes.docx").paragraphs]


@pytest.mark.parametrize(
    ("language", "text", "due"),
    [
        ("en", "I'll send it by March 14.", "by March 14"),
        ("en", "We may get it done by the end of the month.", "by the end of the month"),
        ("en", "I'll share today's slides.", ""),
        ("es", "Lo envío antes del viernes.", "antes del viernes"),
        ("zh", "我下周五之前发给你。", "下周五之前"),
        ("fi", "Lähetän sen huomenna.", ""),
    ],
)
def test_a_deadline_is_kept_as_it_was_said(language, text, due):
    assert deadline_in(text, language) == due
