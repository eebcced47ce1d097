"""Add, list, change and remove recordings."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from talktree.api import AddOptions, Talktree
from talktree.cli.opening import chosen, opened
from talktree.cli.printing import printable, say, show
from talktree.errors import InputError
from talktree.results import Added, FileStatus, Recording
from talktree.transcript.clock import clock


def add(args: Namespace) -> None:
    if not args.paths and not args.sample:
        raise InputError("Give a file or a folder to add, or --sample.")
    if args.sample and (args.paths or args.media):
        raise InputError("Add the sample by itself, and your own files with another command.")
    if args.media and args.paths == ["-"]:
        raise InputError("Add piped text first, and then its media with `talktree update --media FILE`.")
    several = len(args.paths) > 1 or any(Path(path).is_dir() for path in args.paths)
    if several and (args.title or args.media or args.url):
        raise InputError("A title, a URL or media belongs to one recording. Add that one alone.")
    with opened(args) as app:
        if several:
            return _add_several(app, args)
        before = app.revisions()
        with progress_bar() as progress:
            options, upgrade = _options(args, progress), not args.no_upgrade
            if args.sample:
                recording = app.add_sample(upgrade=upgrade, **options)
            elif args.paths == ["-"]:
                recording = app.add_text(_piped(args.encoding), upgrade=upgrade, remark=say, **options)
            else:
                recording = app.add(args.paths[0], media=args.media, upgrade=upgrade, remark=say, **options)
        if recording.id not in before:
            _offer_to_supersede(app, recording)
        return show(args, recording, [_row(recording)])


def _piped(encoding: str | None) -> str:
    """Read as bytes, since the system's default encoding is rarely that of the text."""
    from talktree.transcript.readers.decoding import decode

    return decode(sys.stdin.buffer.read(), encoding, say)


def _add_several(app: Talktree, args: Namespace) -> None:
    results: list[Added] = []
    try:
        with progress_bar() as progress:
            options = _options(args, lambda stage, share: progress(f"File {len(results) + 1}: {stage}", share))
            for result in app.add_all(args.paths, upgrade=False, **options):
                results.append(result)
                for line in report(result) if result.status != "failed" else ():
                    say(line)
                if result.recording and not result.known:
                    _offer_to_supersede(app, result.recording)
    except KeyboardInterrupt:
        kept = sum(result.status == "added" for result in results)
        say(f"Stopped. {counted(kept, 'recording')} added and kept. The same command adds the rest.")
        raise
    counts = Counter(file.status for result in results for file in result.files)
    show(args, results, [", ".join(_tally(counts)) + "."])
    sys.stdout.flush()
    for line in (line for result in results if result.status == "failed" for line in report(result)):
        say(line)
    if not args.no_upgrade:
        _upgrade_all(app, [result.recording.id for result in results if result.recording], args)
    if counts["failed"]:
        sys.exit(1)


def report(added: Added) -> Iterator[str]:
    """A line for each file."""
    row = f"{_row(added.recording)}  " if added.recording else ""
    yield f"{added.status.capitalize():8}{row}{added.path}{': ' * bool(added.reason)}{added.reason}"
    yield from (f"{file.status.capitalize():8}{file.path}: {file.reason}" for file in added.others)


def _tally(counts: Counter[FileStatus]) -> Iterator[str]:
    yield f"{counts['added']} added"
    yield from (f"{counts[status]} {status}" for status in ("paired", "skipped") if counts[status])
    yield f"{counts['known']} already there, {counts['failed']} failed"


def _offer_to_supersede(app: Talktree, new: Recording) -> None:
    if old := app.near_duplicate(new.id):
        command = f"talktree supersede {old.id} {new.id}"
        say(f"It is nearly the same as {old.title}. To correct that one with it and keep its edits: {command}")


def _options(args: Namespace, progress: Callable[[str, float], None]) -> AddOptions:
    return AddOptions(
        title=args.title,
        date=args.date,
        collection=args.collection,
        url=args.url,
        speakers=args.speakers,
        attendees=args.attendees.split(","),
        language=args.language,
        encoding=args.encoding,
        copy=args.copy,
        progress=progress,
    )


def upgrade(args: Namespace) -> None:
    with opened(args) as app:
        if not app.model:
            raise InputError("No chat model is set. Set TALKTREE_MODEL, or give --model.")
        ids = [chosen(app, args)] if args.recording or args.named else [each.id for each in app.recordings()]
        _upgrade_all(app, ids, args)
        recordings = [app.recording(id) for id in ids]
        show(args, recordings, map(_row, recordings))


def _upgrade_all(app: Talktree, ids: Sequence[str], args: Namespace) -> None:
    costs = {id: cost for id in ids if (cost := app.estimate(id)).calls}
    if not costs:
        return
    calls, tokens = sum(cost.calls for cost in costs.values()), sum(cost.tokens for cost in costs.values())
    say(f"Summaries and names by {app.model} take about {calls:,} calls and {tokens:,} tokens.")
    if len(costs) > 1 and not args.yes and sys.stdin.isatty() and not _agreed():
        say("Left for later: `talktree upgrade` does it. Everything is searchable now.")
        return
    with progress_bar() as progress:
        for number, id in enumerate(costs, 1):
            app.upgrade(id, lambda stage, share, number=number: progress(f"{number} of {len(costs)}: {stage}", share))  # type: ignore[misc]


def listing(args: Namespace) -> None:
    with opened(args) as app:
        recordings = app.recordings(args.collection)
    if not recordings and not args.json:
        say("No recordings. Add one with `talktree add FILE`, or `talktree add --sample`.")
    show(args, recordings, map(_row, recordings))


def update(args: Namespace) -> None:
    with opened(args) as app:
        names = ("title", "date", "collection", "url", "media", "copy", "transcript", "encoding")
        recording = app.update(chosen(app, args), remark=say, **{name: getattr(args, name) for name in names})
    show(args, recording, [_row(recording)])


def remove(args: Namespace) -> None:
    if not (args.recording or args.named):
        raise InputError("Say which recording to remove. `talktree list` shows them.")
    with opened(args) as app:
        recording = app.recording(chosen(app, args))
        if (turns := app.turns_using(recording.id)) and not args.yes and sys.stdin.isatty():
            say(f"{counted(turns, 'answer')} in conversations drew on {recording.title}, and will be erased with it.")
            if not _agreed():
                return say("Nothing was removed.")
        removal = app.remove(recording.id)
    answers = f", and {counted(removal.turns, 'answer')} that drew on it" * bool(removal.turns)
    if not removal.erased:
        say("Another program is reading the library, so its words are still on the disk. Close that, and run doctor.")
    return show(args, recording, [f"Removed {recording.title}{answers}."])


def _agreed() -> bool:
    return input("Go on? [y/N] ").lower() in ("y", "yes")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _row(recording: Recording) -> str:
    length = clock(recording.duration) if recording.duration else ""
    collection = f"  [{recording.collection}]" if recording.collection else ""
    return f"{recording.id}  {recording.date or ''!s:10}  {length:>8}  {recording.title}{collection}"


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    if not sys.stderr.isatty():
        yield lambda stage, share: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Reading", total=1)
        yield lambda stage, share: bar.update(task, description=printable(stage), completed=share * 0.999)
