"""Put a corrected transcript in the place of a recording's own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from talktree.errors import InputError
from talktree.library.duplicates import add_alias
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.parts import transcript_id
from talktree.library.revising import Revision, free_label, new_speaker, revise, stored_transcript
from talktree.library.roster import Roster, SpeakerRow
from talktree.library.updating import update
from talktree.speakers.labels import is_name
from talktree.transcript.borrowing import Borrowing
from talktree.transcript.rewriting import Rewritten
from talktree.transcript.sentences import split_sentences
from talktree.transcript.terms import detect_language
from talktree.transcript.timing import clock_start, shifted, shifted_time
from talktree.transcript.types import Sentence, Transcript


def replace_transcript(
    library: Library, id: str, transcript: Transcript, sources: Sequence[LoadedRecording] = ()
) -> None:
    """What the new one lacks of times and speakers is taken from the old, and its speakers keep their names."""
    if not (sentences := split_sentences(transcript)):
        raise InputError("The transcript holds no words. Check that it is the right file.")
    language = transcript.language or detect_language([said.text for said in sentences])

    def reviser(loaded: LoadedRecording, old: Transcript) -> Revision | None:
        entry, borrowing = loaded.entry, Borrowing(loaded.timeline.sentences, sentences)
        labels, speakers = _match_speakers(entry.roster, sentences, borrowing.shared_words())
        new = borrowing.completed(relabelled(transcript, labels))
        if (lead := clock_start(new)) and abs(lead - entry.start) > (entry.duration or 0):
            new = shifted(new, entry.start - lead)  # Times of day, where the recording counts from its start.
        elif entry.start and not lead:
            new = shifted(new, entry.start)
        attendees = tuple(dict.fromkeys((*old.attendees, *new.attendees)))
        new = replace(old, utterances=new.utterances, actions=new.actions or old.actions, attendees=attendees)
        if new == old and not speakers:
            return None
        lines = split_sentences(new)
        end = max(last_time(lines), entry.end if entry.media else 0)
        return Revision(
            "Replace the transcript",
            Rewritten(new, lines),
            speakers=speakers,
            columns={"duration": max(end - entry.start, 0) or None},
            language=language,
            sources=sources,
        )

    revise(library, id, reviser)
    add_alias(library.database, transcript_id(transcript), id)


def supersede(library: Library, id: str, by: str) -> None:
    """Take another recording's transcript, and its media if this one has none."""
    other = library.load(by)
    replace_transcript(library, id, stored_transcript(library, by), [other])
    add_alias(library.database, by, id)
    if (media := other.entry.media) and not library.store.entry(id).media:
        update(library, id, {}, library.settings.home / media, copy=not Path(media).is_absolute())


def shift_times(library: Library, id: str, seconds: float) -> None:
    """Move every time of a recording, as when times of day are made to count from the start of its media."""
    later = partial(shifted_time, seconds=seconds)

    def reviser(loaded: LoadedRecording, transcript: Transcript) -> Revision:
        lines = [said._replace(start=later(said.start), end=later(said.end)) for said in loaded.timeline.sentences]
        text = Rewritten(shifted(transcript, seconds), lines, list(range(len(lines))))
        return Revision(
            "Attach media, and count the times from its start", text, columns={"start": later(loaded.entry.start)}
        )

    revise(library, id, reviser)


def last_time(sentences: Sequence[Sentence]) -> float:
    return max((time for said in sentences for time in (said.start, said.end) if time is not None), default=0)


def relabelled(transcript: Transcript, labels: dict[str, str]) -> Transcript:
    cues = (replace(cue, speaker=labels.get(cue.speaker or "", cue.speaker)) for cue in transcript.utterances)
    return replace(transcript, utterances=tuple(cues))


def _match_speakers(
    roster: Roster, sentences: Sequence[Sentence], shared: Counter[tuple[str, str]]
) -> tuple[dict[str, str], list[SpeakerRow]]:
    """The stored label for each of the file's, and the speakers that this adds or names.

    A known name is that speaker. Any other label is the speaker whose words it mostly has, since a second run of a tool
    numbers the voices afresh.
    """
    words: Counter[str] = Counter()
    for said in sentences:
        if said.speaker is not None:
            words[said.speaker] += said.words
    rows = {row.label: row for row in roster.rows}
    by_name = {roster.shown[row.number]: row.label for row in roster.people} | {label: label for label in rows}
    given = {row.given for row in roster.rows}
    labels = {new: by_name[new] for new in words if new in by_name and (is_name(new) or new in given)}
    changed = []
    for (new, old), count in shared.most_common():
        if new not in labels and old not in labels.values() and 2 * count > words[new]:
            labels[new] = old
            if is_name(new) and rows[old].given is None:
                changed.append(rows[old]._replace(given=new))
    for new in words:
        if new not in labels and new in rows and new not in labels.values() and shared[new, new]:
            labels[new] = new
        elif new not in labels:
            row = new_speaker(len(rows), free_label(new, list(rows)))
            labels[new], rows[row.label] = row.label, row
            changed.append(row)
    return labels, changed
