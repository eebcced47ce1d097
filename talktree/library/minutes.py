"""A recording's minutes as people see and edit them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from talktree.errors import InputError, NotFoundError
from talktree.library.chapters import View, titled
from talktree.library.history import undo_step
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.notes import EDITS, NOWHERE, Edit, Edits, merged, new_id, stored_edits
from talktree.library.writing import Writer, scores
from talktree.results import Minutes, MinutesItem, MinutesSection, Topic
from talktree.summaries import extras
from talktree.summaries.reading import reading_of
from talktree.summaries.templates import DEFAULTS, Template, TemplateSection, load_template, template_files
from talktree.summaries.tidy import with_placeholders
from talktree.summaries.types import OUTCOMES, Draft, Item
from talktree.transcript.timeline import Span, escape_placeholders

NOUNS = {"points": "point", "decisions": "decision", "actions": "action item", "questions": "open question"}
_MOST_CHARACTERS = {"text": 2000, "answer": 2000, "owner": 200, "due": 200}
_MOST_EDITS = 2000


def template_folder(library: Library) -> Path:
    return library.settings.home / "templates"


def _entries(writer: Writer, loaded: LoadedRecording) -> list[Edit]:
    return merged(writer.draft(loaded).items, stored_edits(writer.library, loaded.id).items, loaded.timeline.language)


def items(writer: Writer, loaded: LoadedRecording) -> list[MinutesItem]:
    """The points, decisions, action items and open questions, with people's edits."""
    return [item for entry in _entries(writer, loaded) if (item := _shown(loaded, entry)).kind in NOUNS]


def overview(writer: Writer, loaded: LoadedRecording) -> list[MinutesItem]:
    return [_shown(loaded, entry) for entry in _entries(writer, loaded) if entry.item.main]


def minutes(writer: Writer, loaded: LoadedRecording, name: str | None, view: View) -> Minutes:
    draft, edits = writer.draft(loaded), stored_edits(writer.library, loaded.id)
    template = _template(writer.library, name, edits, draft)
    own, written = _section_items(writer, loaded, template, draft)
    entries = merged([*draft.items, *own], edits.items, loaded.timeline.language)
    found = [_shown(loaded, entry) for entry in entries]
    lists = {kind: tuple(item for item in found if item.kind == kind) for kind in {*NOUNS, *(i.kind for i in found)}}
    overview = tuple(item for item, entry in zip(found, entries, strict=True) if entry.item.main)
    topics = _topics(writer, loaded, lists["points"], view)
    summary, attendees = loaded.fill(loaded.digest.synopsis), _attendees(writer.library, loaded)
    listed = {section.shows for section in template.sections}
    lists["overview"] = tuple(item for item in overview if item.kind not in listed)  # Nothing is shown twice.

    def section(given: TemplateSection) -> MinutesSection:
        own = bool(given.prompt and written) or given.shows in ("quiz", "quotes")
        shows = "" if own else given.shows
        texts = [given.text, {"summary": summary, "attendees": ", ".join(attendees)}.get(shows)]
        kind = given.heading if own else {"topics": "points", "summary": "", "attendees": ""}.get(shows, shows)
        shown = () if shows == "topics" else lists.get(kind, ())
        if kind in OUTCOMES and not shown and not given.text:
            texts.append("None were noted." if is_thorough(writer, loaded) else "None were picked out.")
        likely = bool(shown) and all(item.likely for item in shown)
        heading = f"{given.heading} (likely)" if likely else given.heading
        return MinutesSection(heading, kind, "\n".join(filter(None, texts)), shown, topics * (shows == "topics"))

    kept = not name and template.name == edits.template != DEFAULTS[draft.genre]
    chosen = f" This recording is set to the template “{template.title}”." * kept
    unwritten = [each.heading for each in template.sections if each.prompt and not each.shows and not written]
    return Minutes(
        recording=loaded.id,
        title=loaded.entry.shown_title,
        date=writer.library.recording(loaded.entry).date,
        template=template.name,
        summary=summary,
        attendees=attendees,
        overview=overview,
        topics=topics,
        decisions=lists["decisions"],
        actions=lists["actions"],
        questions=lists["questions"],
        sections=tuple(each for each in map(section, template.sections) if each.text or each.items or each.topics),
        written_by=draft.written_by if any(item.source == "model" for item in draft.items) else None,
        notice=_notice(draft, bool(listed & set(OUTCOMES)), unwritten) + chosen,
    )


def is_thorough(writer: Writer, loaded: LoadedRecording) -> bool:
    """Whether a model has read all of the recording for its decisions and tasks."""
    draft = writer.draft(loaded)
    return bool(loaded.entry.written_by and draft.written_by and draft.items) and all(
        item.key < 0 for item in draft.items
    )


def _template(library: Library, name: str | None, edits: Edits, draft: Draft) -> Template:
    folder = template_folder(library)
    chosen = edits.template if edits.template in template_files(folder) else None  # Its file may have been deleted.
    return load_template(name or chosen or DEFAULTS[draft.genre], folder)


def _section_items(
    writer: Writer, loaded: LoadedRecording, template: Template, draft: Draft
) -> tuple[list[Item], bool]:
    """The items of the template's own sections, and whether a model wrote those that have a prompt."""
    written = writer.sections(loaded, template) if any(each.prompt for each in template.sections) else None
    found = written or []
    for section in template.sections:
        pick = {"quiz": extras.quiz, "quotes": extras.pull_quotes}.get(section.shows)
        if pick and (written is None or not section.prompt):
            taken = [item for item in draft.items if item.source == "transcript"]
            picked = pick(loaded.timeline, reading_of(loaded.timeline, loaded.digest), scores(loaded), taken)
            found += [item._replace(kind=section.heading) for item in picked]
    return found, written is not None


def _shown(loaded: LoadedRecording, entry: Edit) -> MinutesItem:
    item = entry.item._replace(**entry.changes)
    quote = loaded.quote(item.span) if item.span != NOWHERE else None
    place: dict[str, Any] = {name: getattr(quote, name, None) for name in ("start", "end", "lines", "url")}
    words: dict[str, Any] = {n: loaded.fill(getattr(item, n)) or None for n in ("speaker", "owner", "due", "answer")}
    marks = {"done": item.done, "likely": item.likely, "doubtful": item.doubtful}
    text = loaded.fill(item.text)
    return MinutesItem(entry.id, item.kind, text, item.source, quote=quote and quote.text, **place | words | marks)  # type: ignore[arg-type]


def _topics(writer: Writer, loaded: LoadedRecording, points: Sequence[MinutesItem], view: View) -> tuple[Topic, ...]:
    """A chapter with nothing to note is left out, unless those chapters were asked for."""
    topics, last = [], (len(loaded.timeline) - 1,)
    for chapter in titled(writer, loaded, view.of(loaded.outline)):
        inside = tuple(point for point in points if chapter.lines[0] <= (point.lines or last)[0] < chapter.lines[1])
        if inside or view != View():
            topics.append(Topic(chapter.title, chapter.start, chapter.lines, inside))
    return tuple(topics)


def _attendees(library: Library, loaded: LoadedRecording) -> tuple[str, ...]:
    """Those who speak, the most talkative first, and then those who are only listed."""
    ids, shown = loaded.timeline.speaker_ids, loaded.entry.roster.shown
    words = np.bincount(ids[ids >= 0], loaded.timeline.words[ids >= 0])
    speakers = (shown[number] for number in np.argsort(-words, kind="stable") if words[number])
    return tuple(dict.fromkeys([*speakers, *library.transcript(loaded.id).attendees]))


def _notice(draft: Draft, has_outcomes: bool, unwritten: Sequence[str]) -> str:
    written = any(item.source == "model" for item in draft.items)
    said = [
        f"Written by {draft.written_by}, and checked against the transcript."
        if written
        else "In the speakers' own words."
    ]
    if written and draft.written_by == "builtin":
        said = ["Worded by the built-in model, which makes mistakes: play an item before you rely on it."]
    if has_outcomes and not draft.scored:
        said.append("With this embedding model, only an able chat model can find decisions and tasks in this language.")
    elif has_outcomes and any(item.key >= 0 for item in draft.items):
        said.append("The decisions, action items and open questions are likely ones, and there may be others.")
    if unwritten:
        said.append(f"An able chat model is needed to write: {', '.join(unwritten)}.")
    return " ".join(said)


def edit_item(
    writer: Writer, loaded: LoadedRecording, name: str | None, id: str, given: dict[str, Any], *, delete: bool = False
) -> MinutesItem:
    """`name` is the template that shows the item, if it is in one of that template's own sections."""
    library, draft = writer.library, writer.draft(loaded)
    own, _ = _section_items(writer, loaded, _template(library, name, stored_edits(library, loaded.id), draft), draft)
    changes = _changes(loaded, given)
    action = "Delete" if delete else "Tick or untick" if changes.keys() == {"done"} else "Edit"
    with _editing(library, loaded, f"{action} an item of the minutes") as edits:
        shown = {entry.id: entry for entry in merged([*draft.items, *own], edits, loaded.timeline.language)}
        if id not in shown:
            raise NotFoundError("That item is no longer in the minutes. `talktree minutes --ids` shows the ids.")
        before = shown[id].item._replace(**shown[id].changes)
        changes = {name: value for name, value in changes.items() if getattr(before, name) != value}
        if changes:  # A person has vouched for it.
            changes |= {"likely": False, "doubtful": False} | (
                {"source": "person", "speaker": ""} if "text" in changes else {}
            )
        if changes.get("done") and changes.get("kind", before.kind) != "actions":
            raise InputError("Only an action item can be ticked off.")
        changed = shown[id]._replace(changes=shown[id].changes | changes, deleted=delete)
        if changes or delete:
            edits[:] = [*(edit for edit in edits if edit.id != id), changed]
    return _shown(loaded, changed)


def add_item(library: Library, loaded: LoadedRecording, line: int | None, given: dict[str, Any]) -> MinutesItem:
    if line is not None and not 0 <= line < len(loaded.timeline):
        raise InputError(f"The recording has {len(loaded.timeline):,} lines. Choose one of them.")
    item = Item(**_changes(loaded, given), span=NOWHERE if line is None else Span(line, line + 1), source="person")
    with _editing(library, loaded, "Add an item to the minutes") as edits:
        # Its id must differ from those of the draft's items at the same moment.
        edits.append(Edit(new_id(item._replace(kind="added"), edits), item, {}))
    return _shown(loaded, edits[-1])


def choose_template(library: Library, id: str, name: str | None) -> None:
    name = name and load_template(name, template_folder(library)).name
    with undo_step(library, id, "Choose a template for the minutes", EDITS):
        library.store.set_parts(id, {EDITS: stored_edits(library, id)._replace(template=name).to_json().encode()})


@contextmanager
def _editing(library: Library, loaded: LoadedRecording, description: str) -> Iterator[list[Edit]]:
    with undo_step(library, loaded.id, description, EDITS):
        if library.store.entry(loaded.id).text_version != loaded.entry.text_version:
            raise InputError("The transcript has just been changed. Make the edit again.")
        edits = stored_edits(library, loaded.id)
        before = edits.to_json()
        yield edits.items
        if len(edits.items) > _MOST_EDITS:
            raise InputError(f"One recording's minutes can hold {_MOST_EDITS:,} edited items.")
        if edits.to_json() != before:
            library.store.set_parts(loaded.id, {EDITS: edits.to_json().encode()})


def _changes(loaded: LoadedRecording, given: dict[str, Any]) -> dict[str, Any]:
    """What a person gave, as it is stored. A speaker's name becomes a placeholder, and so follows a rename."""
    changes = {name: value for name, value in given.items() if value is not None}
    for name in changes.keys() & _MOST_CHARACTERS.keys():
        if len(changes[name]) > _MOST_CHARACTERS[name]:
            raise InputError(f"Keep the {name} within {_MOST_CHARACTERS[name]:,} characters.")
        text = "".join(filter(str.isprintable, " ".join(changes[name].split())))
        changes[name] = with_placeholders(escape_placeholders(text), loaded.entry.roster.shown)
    if changes.get("text") == "":
        raise InputError("Give the item some text.")
    if "kind" in changes:
        kinds = {name: kind for kind in NOUNS for name in (kind, kind[:-1])}
        if changes["kind"] not in kinds:
            raise InputError(f"There is no kind of item {changes['kind']!r}. Choose from {', '.join(NOUNS)}.")
        changes["kind"] = kinds[changes["kind"]]
    return changes
