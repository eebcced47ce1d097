"""Correct a transcript's lines: their words, or who says them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from talktree.errors import InputError
from talktree.library.fields import one_line
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.revising import Revision, free_label, new_speaker, revise
from talktree.library.speakers import speaker_called
from talktree.results.editing import Occurrence, Preview, SoundAlike
from talktree.transcript.matching import Replacement
from talktree.transcript.rewriting import rewrite
from talktree.transcript.sound_alikes import sound_alikes
from talktree.transcript.timeline import Span
from talktree.transcript.types import Transcript
from talktree.transcript.words import count_words

_LONGEST_LINE = 2000


def edit_line(library: Library, id: str, line: int, text: str, was: str | None = None) -> None:
    """`was` is the text that the person saw. If the line now reads otherwise, the edit is refused."""
    if len(text) > _LONGEST_LINE:
        raise InputError(f"That line has {len(text):,} characters. Give one of at most {_LONGEST_LINE:,}.")
    text = " ".join(text.encode(errors="replace").decode().split())

    def reviser(loaded: LoadedRecording, transcript: Transcript) -> Revision | None:
        sentences = loaded.timeline.sentences
        loaded.check(Span(line, line + 1))
        if was is not None and sentences[line].text != was:
            raise InputError("That line has been changed elsewhere. Look at it again, and then edit it.")
        if text == sentences[line].text:
            return None
        if text and not count_words(text):
            raise InputError("A line needs a word. Type one, or leave it empty to delete the line.")
        changed = {line: sentences[line]._replace(text=text)}
        return Revision(
            "Edit a line" if text else "Delete a line", rewrite(transcript, sentences, changed, divide=True)
        )

    revise(library, id, reviser)


def assign_lines(library: Library, id: str, span: Span, speaker: str) -> None:
    """A name that no speaker of the recording has makes a new one."""
    if not (speaker := one_line(speaker, "name")):
        raise InputError("The name is empty. Say who speaks these lines.")

    def reviser(loaded: LoadedRecording, transcript: Transcript) -> Revision | None:
        roster, sentences = loaded.entry.roster, loaded.timeline.sentences
        loaded.check(span)
        known = speaker_called(roster, speaker)
        row = known or new_speaker(len(roster.rows), free_label(speaker, roster.labels))
        moving = (line for line in range(*span) if not sentences[line].action and sentences[line].speaker != row.label)
        if not (changed := {line: sentences[line]._replace(speaker=row.label) for line in moving}):
            return None
        lines = "a line" if len(changed) == 1 else f"{len(changed):,} lines"
        description = f"Give {lines} to {roster.names.get(row.label, row.label)}"
        return Revision(description, rewrite(transcript, sentences, changed), speakers=[] if known else [row])

    revise(library, id, reviser)


def replacement_of(old: str | Iterable[str], new: str, match_case: bool) -> Replacement:
    olds = tuple(dict.fromkeys(one_line(each, "text") for each in ([old] if isinstance(old, str) else old)))
    if not olds or not all(olds):
        raise InputError("The text to find is empty. Give a word or a phrase.")
    return Replacement(olds, one_line(new, "text"), match_case)


def replace_text(library: Library, id: str, replacement: Replacement) -> int:
    """Returns how many matches there were."""
    count = 0

    def reviser(loaded: LoadedRecording, transcript: Transcript) -> Revision | None:
        nonlocal count
        sentences = loaded.timeline.sentences
        count = sum(1 for _ in replacement.lines_matched(sentences))
        if not (texts := replacement.lines_changed(sentences)):
            return None
        changed = {line: sentences[line]._replace(text=text) for line, text in texts.items()}
        old, new = replacement.olds[0], replacement.new
        description = f"Replace “{old}” with “{new}”" if new else f"Delete “{old}”"
        return Revision(description, rewrite(transcript, sentences, changed), replacement)

    if next(replacement.lines_matched(library.load(id).timeline.sentences), None):
        revise(library, id, reviser)
    return count


def preview(library: Library, ids: Sequence[str], replacement: Replacement) -> Preview:
    matches, alike = [], defaultdict[str, list[Occurrence]](list)
    likeness: dict[str, float] = {}
    for id in ids:
        loaded = library.load(id)
        matches += _occurrences(loaded, replacement)
        for text, score in sound_alikes(loaded.timeline, replacement).items():
            likeness[text] = score
            alike[text] += _occurrences(loaded, Replacement((text,), replacement.new))
    offers = [alike[text] for text in sorted(likeness, key=lambda text: (-likeness[text], -len(alike[text])))]
    return Preview(matches, [SoundAlike(found[0].text, found) for found in offers if found])


def _occurrences(loaded: LoadedRecording, replacement: Replacement) -> list[Occurrence]:
    sentences, found = loaded.timeline.sentences, []
    for line, start, stop in replacement.lines_matched(sentences):
        text = sentences[line].text
        found.append(Occurrence(loaded.id, line, sentences[line].start, text[:start], text[start:stop], text[stop:]))
    return found
