"""Show, edit and export a recording's minutes."""

from argparse import Namespace

from talktree.api import Talktree
from talktree.cli.opening import chosen, opened
from talktree.cli.printing import show, write
from talktree.cli.recordings import progress_bar as progress_bar
from talktree.cli.saving import format_of, save
from talktree.errors import InputError
from talktree.library.documents import MINUTES_FORMATS, as_text


def minutes(args: Namespace) -> None:
    format = args.format or format_of(args.output, MINUTES_FORMATS)
    if format == "docx" and not args.output:
        raise InputError("Give a name for the Word file, such as -o minutes.docx.")
    with opened(args) as app:
        id = chosen(app, args)
        if not _edit(app, id, args):
            with progress_bar() as progress:
                app.upgrade(id, progress)
        found = app.minutes(id, args.template, depth=args.depth, count=args.count, upgrade=False)
        if args.output:
            save(args.output, app.export_minutes(found, format), force=args.force)
        elif format == "markdown" and not args.json:
            write(app.export_minutes(found, format).decode())
        else:
            show(args, found, as_text(found, ids=args.ids).splitlines())


def _edit(app: Talktree, id: str, args: Namespace) -> bool:
    """Whether an edit was asked for."""
    edits = [edit for edit in (args.add, args.edit, args.delete, args.done, args.reopen) if edit]
    if len(edits) > 1:
        raise InputError("Give only one of --add, --edit, --delete, --done and --reopen.")
    given = {name: getattr(args, name) for name in ("text", "owner", "due") if getattr(args, name) is not None}
    if bool(given) != bool(args.add or args.edit):
        raise InputError("Give --add or --edit together with --text, --owner or --due.")
    if args.add:
        app.add_item(id, args.add, args.text or "", owner=args.owner, due=args.due, at=args.at)
    elif args.delete:
        app.delete_item(id, args.delete.lstrip("#"), template=args.template)
    elif edits:
        done = None if args.edit else bool(args.done)
        app.edit_item(id, edits[0].lstrip("#"), **given, done=done, template=args.template)
    return bool(edits)
