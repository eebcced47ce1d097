"""One history for chapters, speakers, text and minutes."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from talktree.api import Talktree
from talktree.errors import InputError, NotFoundError
from talktree.library import history
from tests.meetings import long_meeting


def shown(app, id):
    """All that a person can see of a recording."""
    depths = range(len(app.depths(id)))
    return {
        "recording": app.recording(id),
        "lines": app.lines(id),
        "speakers": app.speakers(id),
        "natural": app.chapters(id),
        "chapters": [app.chapters(id, depth) for depth in depths],
        "summary": app.summary(id, depth=1),
        "minutes": app.minutes(id),
        "exports": [app.export(id, format) for format in ("json", "vtt")],
    }


def edit_at_random(app, id, chance):
    lines, speakers = app.lines(id), [speaker.label for speaker in app.speakers(id)]
    view = chance.choice([{}, {"count": chance.randint(2, 14)}, {"depth": chance.randint(1, 3)}])
    chapters = app.chapters(id, **view)
    chapter, line = chance.choice(chapters), chance.choice(lines)
    word = chance.choice(line.text.split()).strip(".,?!")
    edits = [
        lambda: app.split_chapter(id, chapter.id, **view),
        lambda: app.merge_chapters(id, chapter.id, **view),
        lambda: app.rename_chapter(id, chapter.id, f"Title {chance.random()}", **view),
        lambda: app.move_chapter(id, chapter.id, line=chapter.lines[0] + chance.randint(-5, 5), **view),
        lambda: app.reset_chapters(id),
        lambda: app.add_item(id, "decisions", f"Keep the {word}", line=line.number),
        lambda: app.delete_item(id, chance.choice(app.minutes(id).overview).id),
        lambda: app.rename_speaker(id, chance.choice(speakers), chance.choice(["Ada", "Bo"])),
        lambda: app.merge_speakers(id, chance.choice(speakers), chance.choice(speakers)),
        lambda: app.clear_speaker(id, f"Speaker {chance.randint(1, 3)}"),
        lambda: app.edit_line(id, line.number, chance.choice(["", "One. And two more.", f"Well, {line.text}"])),
        lambda: app.assign_lines(id, app.turn_at(id, line.number), chance.choice([*speakers, "Cy"])),
        lambda: app.replace_text(id, word, chance.choice(["", "zebra crossing"])),
    ]
    with suppress(InputError, NotFoundError):
        chance.choice(edits)()


@pytest.mark.parametrize("seed", range(2))
def test_undo_and_redo_restore_exactly_what_was_shown(app, sample, seed):
    chance, states = random.Random(seed), [shown(app, sample)]
    while len(states) < 12:
        if len(states) > 1 and chance.random() < 0.15:
            app.undo(sample)
            states.pop()
        else:
            edit_at_random(app, sample, chance)
        if len(app.history(sample).undo) == len(states):
            states.append(shown(app, sample))
        else:
            assert shown(app, sample) == states[-1]
    with Talktree() as restarted:
        for state in reversed(states[:-1]):
            restarted.undo(sample)
            assert shown(app, sample) == state
        with pytest.raises(InputError, match="nothing to undo"):
            restarted.undo(sample)
        for state in states[1:]:
            restarted.redo(sample)
            assert shown(restarted, sample) == state


def test_minutes_follow_the_text_and_share_its_history(app):
    id = app.add_text(long_meeting(3, last="We will ask Marya about the crane.")).id
    item = app.add_item(id, "decisions", "Ask Marya", line=len(app.lines(id)) - 1)
    app.edit_line(id, 0, "")
    app.replace_text(id, "Marya", "Maria")
    [followed] = [each for each in app.minutes(id).decisions if each.id == item.id]
    assert (followed.text, followed.quote) == ("Ask Maria", "We will ask Maria about the crane.")
    app.undo(id)
    app.undo(id)
    assert item in app.minutes(id).decisions
    app.undo(id)
    assert item not in app.minutes(id).decisions


def test_a_new_edit_ends_redo_and_old_steps_go(app, monkeypatch):
    monkeypatch.setattr(history, "MOST_STEPS", 3)
    id = app.add_text(long_meeting(2)).id
    for name in "ABCDD":
        app.rename_speaker(id, "Tom Baker", name)
    assert app.undo(id) == "Name a speaker D"
    assert app.history(id).redo == ["Name a speaker D"]
    app.rename_chapter(id, 1, "Apples")
    assert app.history(id).undo == ["Title a chapter “Apples”", "Name a speaker C", "Name a speaker B"]
    with pytest.raises(InputError, match="nothing to redo"):
        app.redo(id)


def test_undo_leaves_details_alone_and_removing_erases_the_history(app):
    id = app.add_text(long_meeting(2, last="The password is quetzal.")).id
    app.replace_text(id, "quetzal", "secret")
    app.update(id, title="Orchard", collection="Farm")
    app.undo(id)
    assert (app.recording(id).title, app.recording(id).collection) == ("Orchard", "Farm")
    assert "quetzal" in app.search("quetzal", id)[0].text
    app.remove(id)
    assert not any(b"quetzal" in path.read_bytes() for path in app.settings.home.glob("library.sqlite*"))


def titles_at_any_depth(app, id):
    return {chapter.title: chapter for depth in range(len(app.depths(id))) for chapter in app.chapters(id, depth)}


def test_merging_across_two_named_chapters_keeps_both(app, sample):
    one, other = app.chapters(sample, count=6)[1:3]
    app.rename_chapter(sample, one.id, "First", count=6)
    app.rename_chapter(sample, other.id, "Second", count=6)
    fine = app.chapters(sample, count=12)
    left = next(chapter for chapter in fine if chapter.lines[1] == one.lines[1])
    assert len(app.merge_chapters(sample, left.id, count=12)) == 11
    first, second = app.chapters(sample, count=6)[1:3]
    assert (first.title, second.title) == ("First", "Second")
    assert (first.lines[0], second.lines[1]) == (one.lines[0], other.lines[1])


def test_moving_a_start_past_a_named_chapter_and_back_keeps_it(app, sample):
    depth = app.natural_depth(sample) + 1
    coarse = next(c for c in app.chapters(sample)[1:] if len(app.chapters(sample, within=c.id)) > 1)
    inner = app.chapters(sample, within=coarse.id)[0]
    app.rename_chapter(sample, inner.id, "Mine", depth=depth)
    moved = next(c for c in app.move_chapter(sample, coarse.id, line=inner.lines[1] + 1) if c.end == coarse.end)
    assert titles_at_any_depth(app, sample)["Mine"].lines == inner.lines
    app.move_chapter(sample, moved.id, line=coarse.lines[0])
    assert titles_at_any_depth(app, sample)["Mine"].lines == inner.lines


def test_splitting_a_chapter_retitles_no_other(app):
    id = app.add_text(long_meeting(30)).id  # Its topics come round again, so their titles compete.
    for count in range(10, 18):
        chapters = app.chapters(id, count=count)
        longest = max(chapters, key=lambda chapter: len(range(*chapter.lines)))
        before = {chapter.lines: chapter.title for chapter in chapters}
        after = {chapter.lines: chapter.title for chapter in app.split_chapter(id, longest.id, count=count)}
        assert len(before.items() & after.items()) == len(before) - 1
        assert len(set(after.values())) == len(after)


def test_setting_a_speaker_apart_gives_both_back_as_they_were(app, sample):
    before = app.speakers(sample)
    daniel = next(speaker for speaker in before if speaker.name == "Daniel")
    app.merge_speakers(sample, "Daniel", "Hannah")
    assert app.clear_speaker(sample, daniel.label) == before

    maria = next(speaker for speaker in before if speaker.name == "Maria")
    cleared = app.clear_speaker(sample, "Maria")
    merged = next(each for each in app.merge_speakers(sample, "Daniel", maria.label) if each.label == maria.label)
    assert (merged.name, merged.source) == ("Daniel", "votes")
    assert app.clear_speaker(sample, daniel.label) == cleared
    assert replace(maria, name=None, evidence=[], confidence=None, source=None) in cleared


def test_a_chapter_that_is_gone_is_not_named_by_its_id(app):
    id = app.add_text(long_meeting(8)).id
    chapter = app.chapters(id, count=2)[0]
    for stale, view in (("c3-7", {}), (chapter.id, {"count": 5})):
        with pytest.raises(NotFoundError) as refused:
            app.merge_chapters(id, stale, **view)
        assert stale not in str(refused.value)
