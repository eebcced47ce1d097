"""Join two parts of one meeting."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from talktree.chapters import editing
from talktree.errors import InputError
from talktree.library.duplicates import add_alias
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.replacing import relabelled
from talktree.library.revising import Revision, free_label, revise, stored_transcript
from talktree.library.roster import Roster, SpeakerRow
from talktree.library.store import RecordingRow
from talktree.speakers.labels import fold
from talktree.transcript.rewriting import Rewritten
from talktree.transcript.timing import shifted
from talktree.transcript.types import Transcript


def join(library: Library, id: str, second_id: str) -> None:
    """One step of the first recording's history. The chapters and names of both are kept."""
    library.embedders([second_id])
    first, second = library.store.entry(id), library.load(second_id)
    if (first.duration is None) != (second.entry.duration is None):
        raise InputError("Only one of these has times. Give the other a timed transcript, and join them then.")
    shift = _shift(first, second.entry)
    more = shifted(stored_transcript(library, second_id), shift)

    with _joined_media(library, first, second.entry) as media:

        def reviser(loaded: LoadedRecording, transcript: Transcript) -> Revision:
            lines = len(loaded.timeline)
            labels, speakers = _speakers(loaded.entry.roster, second.entry.roster, lines)
            added = [
                said._replace(
                    speaker=said.speaker and labels[said.speaker],
                    start=None if said.start is None else said.start + shift,
                    end=None if said.end is None else said.end + shift,
                    utterance=said.utterance + len(transcript.utterances),
                )
                for said in second.timeline.sentences
            ]
            whole = replace(
                transcript,
                utterances=transcript.utterances + relabelled(more, labels).utterances,
                actions=transcript.actions + more.actions,
                attendees=tuple(dict.fromkeys(transcript.attendees + more.attendees)),
            )
            return Revision(
                "Join another recording to this one",
                Rewritten(whole, [*loaded.timeline.sentences, *added], [*range(lines), *[lines] * len(added)]),
                speakers=speakers,
                columns={"duration": first.duration and second.entry.end + shift - first.start} | media,
                outline=editing.joined(loaded.outline, second.outline),
                sources=[second],
            )

        revise(library, id, reviser)
    add_alias(library.database, second_id, id)


def _shift(first: RecordingRow, second: RecordingRow) -> float:
    """Times of day that follow each other stay as they are. Any others go on from the end of the first part."""
    if first.start and second.start >= first.end and first.date == second.date:
        return 0
    return first.end - second.start


def _speakers(mine: Roster, theirs: Roster, lines: int) -> tuple[dict[str, str], list[SpeakerRow]]:
    """The label for each of the second part's, and the speakers to add. Only a shared name makes two speakers one."""
    named = {fold(name): row.label for row in mine.people if (name := mine.named_by(row).name)}
    labels, added = dict[str, str](), list[SpeakerRow]()
    for speaker, rows in theirs.people.items():
        row = theirs.named_by(speaker)
        if not (label := named.get(fold(row.name or ""))):
            label = free_label(row.label, [*mine.labels, *(each.label for each in added)])
            evidence = json.dumps([lines + line for line in json.loads(row.evidence)])
            number = len(mine.rows) + len(added)
            added.append(row._replace(number=number, label=label, evidence=evidence, merged_into=None))
        labels |= {each.label: label for each in rows}
    return labels, added


@contextmanager
def _joined_media(library: Library, first: RecordingRow, second: RecordingRow) -> Iterator[dict[str, object]]:
    """The column to set, if the second part has media. The first part's own file stays, for undo."""
    if not second.media or first.duration is None:
        yield {}
        return
    from talktree.transcript.concatenating import concatenate

    home = library.settings.home
    parts = [(home / entry.media, at) for entry, at in ((first, 0.0), (second, first.duration)) if entry.media]
    if first.start or not all(path.is_file() for path, _ in parts):
        raise InputError(
            "The audio or video of one part is missing. Add it, or detach the other's, and join them then."
        )
    with library.database.errors(), tempfile.TemporaryDirectory() as folder:
        joined = concatenate(parts, Path(folder))
        with library.media.keeping(first.id, joined, copy=True) as kept:
            yield {"media": kept}
