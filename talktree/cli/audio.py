"""Watch a folder, cut clips, and keep the vocabulary and the known voices."""

from argparse import Namespace
from contextlib import suppress

from talktree.api import AddOptions, Talktree
from talktree.cli.opening import chosen, opened
from talktree.cli.printing import printable, say, show
from talktree.cli.recordings import report
from talktree.errors import InputError, ModelError


def watch(args: Namespace) -> None:
    options = AddOptions(collection=args.collection, language=args.language, copy=args.copy)
    with opened(args) as app, suppress(KeyboardInterrupt):
        results = app.watch(args.folder, settle=args.settle, upgrade=False, **options)
        say(f"Watching {args.folder}. Stop with Ctrl+C.")
        for added in results:
            print(printable("\n".join(report(added))), flush=True)
            try:
                if added.recording and not args.no_upgrade:
                    app.upgrade(added.recording.id)
            except ModelError as error:  # A chat model that is down must not end the watch.
                say(f"{error} `talktree upgrade` writes its summaries later.")


def clip(args: Namespace) -> None:
    with opened(args) as app:
        id = chosen(app, args)
        path = app.clip(id, *_times(app, id, args), args.output)
    show(args, str(path), [str(path)])


def _times(app: Talktree, id: str, args: Namespace) -> tuple[float, float]:
    start, end = args.start, args.end
    if args.chapter:
        listed = dict(enumerate(app.chapters(id, args.depth, args.count), 1))
        parts = (
            [listed[int(args.chapter)]] if args.chapter in map(str, listed) else app.chapters(id, within=args.chapter)
        )
        start, end = parts[0].start, parts[-1].end
    if start is None or end is None:
        raise InputError("Give --from and --to, or a --chapter that has times.")
    return start, end


def vocabulary(args: Namespace) -> None:
    with opened(args) as app:
        app.remove_terms(args.remove, args.collection)
        terms = app.add_terms(args.add, args.collection)
    if not terms and not args.json:
        say("No terms. Add some with `talktree vocabulary --add TERM`.")
    show(args, terms, terms)


def voices(args: Namespace) -> None:
    with opened(args) as app:
        if args.forget is not None or args.forget_all:
            gone = app.forget_all_voices() if args.forget_all else app.forget_voice(args.forget)
            say(f"Forgot {', '.join(dict.fromkeys(each.name for each in gone)) or 'no one'}.")
        known = app.voiceprints()
        rows = [f"{each.name}  {each.seconds:.0f} s from {app.recording(each.recording).title}" for each in known]
    if not known and not args.json:
        say("No voices are known. Naming a speaker in a recording that has sound makes a voiceprint.")
    show(args, known, rows)
