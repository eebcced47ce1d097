"""Show, edit and export one recording's transcript, chapters, summaries and speakers."""

from argparse import Namespace
from collections.abc import Iterator

from talktree.api import EXPORTS, Talktree
from talktree.cli.opening import chosen, opened
from talktree.cli.printing import place, say, show, write
from talktree.cli.saving import format_of, save
from talktree.errors import InputError
from talktree.results import Chapter, Speaker
from talktree.transcript.clock import clock


def transcript(args: Namespace) -> None:
    with opened(args) as app:
        id = chosen(app, args)
        show(args, app.transcript(id), [] if args.json else app.export(id, "text").splitlines())


def chapters(args: Namespace) -> None:
    if sum(map(bool, (args.split, args.merge, args.rename, args.move, args.reset, args.within))) > 1:
        raise InputError("Give only one of --split, --merge, --rename, --move, --reset and --within.")
    with opened(args) as app:
        found = _chapters(app, chosen(app, args), args)
    show(args, found, (_heading(number, chapter) for number, chapter in enumerate(found, 1)))


def _chapters(app: Talktree, id: str, args: Namespace) -> list[Chapter]:
    view, line = {"depth": args.depth, "count": args.count}, None if args.line is None else args.line - 1
    if args.split:
        return app.split_chapter(id, args.split, args.at, line=line, **view)
    if args.merge:
        return app.merge_chapters(id, args.merge, **view)
    if args.rename:
        return app.rename_chapter(id, args.rename[0], args.rename[1], **view)
    if args.move:
        return app.move_chapter(id, args.move, args.at, line=line, **view)
    if args.reset:
        app.reset_chapters(id)
    return app.chapters(id, within=args.within, **view)


def _heading(number: int, chapter: Chapter) -> str:
    return f"{number:>3}. {place(chapter.start, chapter.lines[0]):>8}  {chapter.title}"


def summary(args: Namespace) -> None:
    with opened(args) as app:
        found = app.summary(chosen(app, args), args.depth or 0, args.count, args.chapter)

    def lines() -> Iterator[str]:
        for number, chapter in enumerate(found, 1):
            yield chapter.title if len(found) == 1 else "\n" * (number > 1) + _heading(number, chapter).lstrip()
            yield from (f"   - {point.text} [{place(point.start, point.line)}]" for point in chapter.points)

    show(args, found, lines())


def speakers(args: Namespace) -> None:
    with opened(args) as app:
        id = chosen(app, args)
        if args.merge:
            app.merge_speakers(id, *args.merge)
        if args.rename:
            app.rename_speaker(id, *args.rename)
        if args.clear:
            app.clear_speaker(id, args.clear)
        found = app.speakers(id)
    lines = [line for speaker in found for line in _speaker(speaker)]
    show(args, found, lines or ["This transcript doesn't tell its speakers apart."])


def _speaker(speaker: Speaker) -> Iterator[str]:
    who = " + ".join([speaker.label, *speaker.merged])
    if speaker.name not in (None, speaker.label):
        who += f": {speaker.name}" + f" ({speaker.confidence or 0:.0%} sure)" * (speaker.source == "votes")
    elif speaker.suggestion:
        who += f": perhaps {speaker.suggestion}"
    yield f"{who}, {speaker.words:,} words" + (f" in {clock(speaker.seconds)}" if speaker.seconds else "")
    for quote in speaker.evidence[:3]:
        yield f"    [{place(quote.start, quote.lines[0])}] {quote.speaker}: “{quote.text}”"


def export(args: Namespace) -> None:
    format = args.format or ("json" if args.json else format_of(args.output, EXPORTS | {"docx": ".docx"}))
    with opened(args) as app:
        if format == "docx" and args.output:
            minutes = app.minutes(chosen(app, args), depth=args.depth, count=args.count)
            save(args.output, app.export_minutes(minutes, format), force=args.force)
            return
        text = app.export(id := chosen(app, args), format, args.depth, args.count)
        if format.lower() == "youtube" and (notice := app.youtube_notice(id, args.depth, args.count)):
            say(notice)
    if args.output:
        save(args.output, text.encode(), force=args.force)
    else:
        write(text)
