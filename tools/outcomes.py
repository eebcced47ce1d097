"""The tool that lists decisions, action items and open questions, in one recording or across many."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from talktree.library import minutes
from talktree.library.loaded import LoadedRecording
from talktree.library.store import RecordingRow
from talktree.results import MinutesItem
from talktree.summaries.mentions import mention
from talktree.summaries.tidy import tidy
from talktree.tools.evidence import Evidence, Note
from talktree.tools.items import item_note, prepared, within
from talktree.tools.phrasing import by_date, counted, heading
from talktree.tools.summary import latest, narrow_down
from talktree.tools.workspace import Workspace
from talktree.transcript.timeline import Place, Span

_MOST_RECORDINGS = 30
_MOST_LATER = 8
"""A task is looked for in this many of the recordings that follow it."""


def outcomes(
    workspace: Workspace,
    kind: Literal["decisions", "actions", "questions"],
    speaker: str | None = None,
    open_only: bool = False,
) -> Evidence:
    """All decisions, all action items with their owners, or all open questions, from the minutes.

    Give `speaker` for what one person decided or owes, and `open_only` to leave out tasks that are ticked off.
    Across recordings, each task comes with any later mention of it.
    """
    everyone, workspace = workspace, workspace.narrowed(speaker=speaker)
    ids, extent = latest(workspace, _MOST_RECORDINGS)
    notes: list[Note] = []
    listed: list[MinutesItem] = []
    thorough, scored, ticked = True, True, 0
    for loaded in (prepared(workspace, id) for id in ids):
        found = [item for item in minutes.items(workspace.writer, loaded) if item.kind == kind]
        found = [item for item in found if within(workspace, loaded, item) and _is_theirs(workspace, loaded, item)]
        items = [item for item in found if not (open_only and item.done)]
        if items and len(everyone.entries) > 1:
            notes += [Note(""), Note(f"{heading(loaded.entry)}:")]
        for item in items:
            notes.append(item_note(loaded, item))
            notes += _later(everyone, loaded, item) if kind == "actions" and not item.done else []
        listed, ticked = listed + items, ticked + len(found) - len(items)
        thorough &= minutes.is_thorough(workspace.writer, loaded)
        scored &= workspace.writer.draft(loaded).scored
    noun = "open " * (open_only and kind == "actions") + minutes.NOUNS[kind]
    opening = _opening(listed, noun, f" for {workspace.speaker}" if workspace.speaker else "", thorough, scored)
    notes = [Note(opening), *notes, *([Note(""), Note(f"{ticked:,} more ticked off.")] if ticked else [])]
    other = "What are the action items?" if kind == "decisions" else "What was decided?"
    return Evidence(
        [*notes, *narrow_down(workspace, len(ids))],
        extent.removeprefix(f"{workspace.speaker}'s words in "),
        bool(listed or ticked),
        offers=[other, "Write the minutes"],
        recording=ids[0] if len(ids) == 1 else None,
    )


def _opening(items: Sequence[MinutesItem], noun: str, whose: str, thorough: bool, scored: bool) -> str:
    """Only a model that has read everything may say that there are none."""
    if items:
        likely = all(item.likely for item in items)
        return f"{counted(len(items), 'likely ' * likely + noun)}{whose}{'' if thorough else '; there may be others'}:"
    if not scored:
        return f"With this embedding model, I can't look for {noun}s in this language. An able chat model can."
    if thorough:
        return f"The minutes list no {noun}s{whose}."
    return f"Nothing stood out among the likely {noun}s{whose}, but I can miss some. Try asking about a topic."


def _is_theirs(workspace: Workspace, loaded: LoadedRecording, item: MinutesItem) -> bool:
    """A task is its owner's. Anything else, and a task with no owner, is theirs who speak in it."""
    if (speakers := workspace.focus(loaded.id).speakers) is None:
        return True
    if item.owner:
        return any(loaded.entry.roster.shown[number] in item.owner for number in speakers)
    return bool(item.lines and np.isin(loaded.timeline.speaker_ids[slice(*item.lines)], list(speakers)).any())


def _later(workspace: Workspace, loaded: LoadedRecording, item: MinutesItem) -> list[Note]:
    """The last mention of a task in the recordings that came after it."""
    for entry in reversed(_following(workspace, loaded.entry)[:_MOST_LATER]):
        later = workspace.library.load(entry.id)
        if (at := mention(item.text, later.timeline, workspace.library.embedder(later.entry.language))) is not None:
            speaker, text = later.speaker(at), tidy(later.timeline.sentences[at].text, entry.language)
            said = f"{speaker}: {text}" if speaker else text
            return [Note(f"  - Later, in {heading(entry)}: {said}", [Place(entry.id, Span(at, at + 1))])]
    return []


def _following(workspace: Workspace, entry: RecordingRow) -> list[RecordingRow]:
    """Those in scope with the same embedder. Dated ones follow dated ones, and the rest go by the order of adding."""
    alike = by_date(e for e in workspace.entries if (bool(e.date), e.embedder) == (bool(entry.date), entry.embedder))
    ids = [each.id for each in alike]
    return alike[ids.index(entry.id) + 1 :] if entry.id in ids else []
