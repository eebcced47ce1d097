"""The tool that gives the minutes of one recording, or catches up on several."""

from talktree.library import minutes as stored
from talktree.library.chapters import View
from talktree.tools.evidence import Evidence, Note
from talktree.tools.items import item_note, prepared, within
from talktree.tools.phrasing import counted, covered, heading
from talktree.tools.summary import latest, narrow_down
from talktree.tools.workspace import Workspace
from talktree.transcript.timeline import Place, Span

_MOST_RECORDINGS = 12
_CATCH_UP_POINTS = 4


def minutes(workspace: Workspace, template: str | None = None) -> Evidence:
    """A recording's minutes: overview, attendees, decisions, action items, open questions and points by chapter.

    For several recordings, it catches up on each in date order. `template` is "minutes", "email" (a follow-up email),
    "lecture" (notes with a quiz), "podcast" (show notes) or one of the user's own; by default it suits the recording.
    """
    if len(workspace.entries) > 1:
        return _catch_up(workspace)
    loaded = prepared(workspace, workspace.load().id)
    found, notes = stored.minutes(workspace.writer, loaded, template, View()), [Note(heading(loaded.entry))]
    for section in found.sections:
        notes += [Note(""), *([Note(f"{section.heading}:")] if section.heading else [])]
        notes += map(Note, section.text.splitlines())
        notes += [item_note(loaded, item) for item in section.items if within(workspace, loaded, item)]
        for topic in section.topics:
            if points := [item_note(loaded, item) for item in topic.points if within(workspace, loaded, item)]:
                notes += [Note(""), Note(topic.title, moment=Place(loaded.id, Span(*topic.lines))), *points]
    offers = ["Write a follow-up email", "Which action items are still open?"] if found.template == "minutes" else []
    return Evidence([*notes, Note(""), Note(found.notice)], covered(workspace), offers=offers, recording=loaded.id)


def _catch_up(workspace: Workspace) -> Evidence:
    ids, extent = latest(workspace, _MOST_RECORDINGS)
    notes = [Note(f"{counted(len(ids), 'recording')}, oldest first:")]
    for loaded in (prepared(workspace, id) for id in ids):
        found = stored.minutes(workspace.writer, loaded, "minutes", View())
        points = [item for item in found.overview if item.kind == "points"]
        points = points[:: -(-len(points) // _CATCH_UP_POINTS) or 1]
        notes += [Note(""), Note(f"{heading(loaded.entry)}: {found.summary}", moment=Place(loaded.id, Span(0, 1)))]
        notes += [item_note(loaded, item) for item in points]
        for label, items in (("decisions", found.decisions), ("open action items", found.actions)):
            if kept := [item for item in items if not item.done]:
                title = "likely " * all(item.likely for item in kept) + label
                notes += [Note(""), Note(f"{title.capitalize()}:"), *(item_note(loaded, item) for item in kept)]
    offers = ["Which action items are still open?"]
    return Evidence([*notes, *narrow_down(workspace, len(ids))], extent, offers=offers)
