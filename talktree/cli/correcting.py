"""Correct a transcript, join two, and undo edits."""

from argparse import Namespace
from collections.abc import Iterator

from talktree.api import Talktree
from talktree.cli.opening import chosen, opened
from talktree.cli.printing import place, show
from talktree.errors import InputError
from talktree.results import Line, Occurrence, Preview

_CONTEXT = 40


def lines(args: Namespace) -> None:
    with opened(args) as app:
        id = chosen(app, args)
        if args.turn and not args.assign:
            raise InputError("--turn goes with --assign. Give both, or leave it out.")
        if args.edit and args.assign:
            raise InputError("Give only one of --edit and --assign.")
        if args.edit:
            first, before = _line_numbers(args.edit[0], several=False)[0], len(app.lines(id))
            found = app.edit_line(id, first, args.edit[1])
            found = found[first : first + 1 + len(found) - before]
        elif args.assign:
            first, stop = _line_numbers(args.assign[0], several=True)
            if args.turn:
                first, stop = app.turn_at(id, first)[0], app.turn_at(id, stop - 1)[1]
            found = app.assign_lines(id, (first, stop), args.assign[1])[first:stop]
        else:
            found = app.lines(id)
    show(args, found, map(_line, found) if found else ["The line was deleted."])


def _line_numbers(text: str, *, several: bool) -> tuple[int, int]:
    """People count lines from 1, and name both ends."""
    ends = text.split("-")
    if len(ends) > 1 + several or not all(end.isdecimal() for end in ends):
        raise InputError(f"{text!r} is no line number. Write it as 12{', or several as 12-15' * several}.")
    return int(ends[0]) - 1, int(ends[-1])


def _line(line: Line) -> str:
    time = "" if line.start is None else f"[{place(line.start, line.number)}] "
    return f"{line.number + 1:>4}. {time}{f'{line.speaker}: ' if line.speaker else ''}{line.text}"


def replace(args: Namespace) -> None:
    olds = [args.old, *args.also]
    with opened(args) as app:
        if args.collection and (args.recording or args.named):
            raise InputError("Give a recording or --collection, and not both.")
        id = None if args.collection else chosen(app, args)
        if args.preview:
            found = app.preview_replacement(
                olds, args.new, recording=id, collection=args.collection, match_case=args.match_case
            )
            return show(args, found, _previewed(app, found, titled=id is None))
        how = {"match_case": args.match_case, "remember": args.remember}
        if id:
            count = app.replace_text(id, olds, args.new, **how)
        else:
            count = app.replace_in_collection(args.collection, olds, args.new, **how)
    said = f"Replaced {_matches(count)}." if count else "Nothing matches. --preview shows words that sound alike."
    return show(args, {"replaced": count}, [said + " It is remembered for the collection." * args.remember])


def _matches(count: int) -> str:
    return f"{count:,} match{'es' * (count != 1)}"


def _previewed(app: Talktree, preview: Preview, *, titled: bool) -> Iterator[str]:
    def shown(each: Occurrence) -> str:
        where = f"{app.recording(each.recording).title}, " * titled + place(each.start, each.line)
        before = each.before if len(each.before) <= _CONTEXT else f"…{each.before[-_CONTEXT:]}"
        after = each.after if len(each.after) <= _CONTEXT else f"{each.after[:_CONTEXT]}…"
        return f"  [{where}] {before}«{each.text}»{after}"

    yield f"{_matches(len(preview.matches))}. Nothing was changed."
    yield from map(shown, preview.matches)
    if preview.sound_alikes:
        yield "These sound alike. Add those that should change too with --also:"
    for alike in preview.sound_alikes:
        yield f"{alike.text} ({len(alike.occurrences):,})"
        yield shown(alike.occurrences[0])


def replacements(args: Namespace) -> None:
    with opened(args) as app:
        if args.forget:
            app.forget_replacement(args.collection, args.forget)
        found = app.remembered_replacements(args.collection)
    listed = [f"{rule.old} → {rule.new or '(nothing)'}" + " (in this case only)" * rule.match_case for rule in found]
    show(args, found, listed or [f"No replacement is remembered for {args.collection}."])


def supersede(args: Namespace) -> None:
    with opened(args) as app:
        found = app.supersede(args.old, args.new)
    show(args, found, [f"{found.title} ({found.id}) has the new transcript, and the second recording is gone."])


def join(args: Namespace) -> None:
    with opened(args) as app:
        second = app.recording(args.second)
        found = app.join(args.first, second.id, remove=args.remove)
    rest = "was removed" if args.remove else f"is still in the library: `talktree remove {second.id}` removes it"
    show(args, found, [f"{found.title} ({found.id}) now has both parts. The second {rest}."])


def undo(args: Namespace) -> None:
    with opened(args) as app:
        step = app.undo(chosen(app, args))
    show(args, {"undone": step}, [f"Undone: {step}"])


def redo(args: Namespace) -> None:
    with opened(args) as app:
        step = app.redo(chosen(app, args))
    show(args, {"redone": step}, [f"Redone: {step}"])


def history(args: Namespace) -> None:
    with opened(args) as app:
        found = app.history(chosen(app, args))
    steps = [*reversed(found.undo), *(f"{step} (undone)" for step in found.redo)]
    show(args, found, [f"{number:>3}. {step}" for number, step in enumerate(steps, 1)] or ["It has no edits."])
