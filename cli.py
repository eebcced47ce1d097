"""The `talktree` command: its arguments, and its errors as one line. Nothing heavy is imported before it is needed."""

import argparse
import gc
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NoReturn

from talktree.errors import TalktreeError
from talktree.transcript.clock import seconds_of

SETTINGS = {
    "home": "the data folder",
    "model": "a chat model; without one, answers are made of the recording's own words",
    "base_url": "the chat model's OpenAI-compatible server",
    "context_tokens": "the size of the chat model's context",
    "embedding_model": "a hub name or a folder",
    "transcription_model": "a hub name or a folder",
    "chapter_method": "talktree, treeseg or sliding-window",
    "chroma_url": "a Chroma server for the index",
    "host": "the address to serve the page on; any but loopback needs TALKTREE_PASSWORD",
    "port": "the page's port",
}
Arguments = Callable[[argparse.ArgumentParser], object]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"talktree: {message}. See `{self.prog} --help`.\n")


def time(text: str) -> float:
    return seconds_of(text)


def _option(*names: str, help: str, **how: Any) -> Arguments:
    return lambda parser: parser.add_argument(*names, help=help, **how)


def _flag(name: str, help: str) -> Arguments:
    return _option(name, help=help, action="store_true")


_JSON = [_flag("--json", "print JSON")]
_ONE = [
    _option("recording", nargs="?", help="its id, or a unique part of its title; not needed if there is only one"),
    _option("--in", dest="named", metavar="RECORDING", help="the same"),
]
_VIEW = [
    _option("--depth", type=int, help="0 is the whole, and each step is finer"),
    _option("--count", type=int, help="this many chapters"),
]
_DETAILS = [
    _option("--title", help="its title"),
    _option("--date", help="when it took place, as 2026-03-14"),
    _option("--collection", help="a name to group recordings by"),
    _option("--url", help="where it plays on the web, for links to its moments"),
    _option("--media", help="its audio or video"),
    _flag("--copy", "keep a copy of the media, rather than play it from where it is"),
]
_SCOPE = [
    _option("--in", dest="recordings", action="append", metavar="RECORDING", help="only this one; can be repeated"),
    _option("--collection", help="only this collection"),
    _option("--since", metavar="DATE", help="only recordings from this date on"),
    _option("--until", metavar="DATE", help="only recordings up to this date"),
    _option("--speaker", help="only this person's words"),
    _option("--chapter", help="only this chapter, by number or id"),
    _option("--start", type=time, metavar="TIME", help="only from this time on, as 34:00"),
    _option("--end", type=time, metavar="TIME", help="only up to this time"),
]
_YES = [_flag("--yes", "don't ask before the chat model starts on several recordings")]
_NO_BROWSER = _option("--no-browser", action="store_true", default=argparse.SUPPRESS, help="don't open the page")

# Each command: the function in `talktree.commands` that runs it, what it does, and its arguments.
COMMANDS: dict[str, tuple[str, str, list[Arguments]]] = {
    "serve": ("running.serve", "serve the page, as `talktree` alone does", [_NO_BROWSER]),
    "add": (
        "recordings.add",
        "add transcripts, audio, video or folders of them",
        [
            _option("paths", nargs="*", metavar="PATH", help="files or folders, or - to read text from the input"),
            _flag("--sample", "add the bundled sample"),
            *_DETAILS,
            _option("--speakers", type=int, help="how many voices to find in audio"),
            _option("--attendees", default="", metavar="NAMES", help="who was there, separated by commas"),
            _flag("--no-upgrade", "leave the chat model's work for later"),
            *_YES,
            *_JSON,
        ],
    ),
    "list": ("recordings.listing", "list the recordings", [_option("--collection", help="only this one"), *_JSON]),
    "update": ("recordings.update", "change a recording's details", [*_ONE, *_DETAILS, *_JSON]),
    "remove": ("recordings.remove", "erase a recording; your own files stay", [*_ONE, *_JSON]),
    "upgrade": ("recordings.upgrade", "have the chat model summarise a recording, or all", [*_ONE, *_YES, *_JSON]),
    "transcript": ("reading.transcript", "print the transcript, with names", [*_ONE, *_JSON]),
    "chapters": (
        "reading.chapters",
        "list or edit chapters",
        [
            *_ONE,
            *_VIEW,
            _option("--within", metavar="CHAPTER", help="list the parts of this chapter"),
            _option("--split", metavar="CHAPTER", help="divide it where it divides best, or --at a time"),
            _option("--merge", metavar="CHAPTER", help="join it with the next one"),
            _option("--rename", nargs=2, metavar=("CHAPTER", "TITLE"), help="give it a title"),
            _option("--move", metavar="CHAPTER", help="start it --at another time"),
            _option("--at", type=time, metavar="TIME", help="for --split and --move, as 12:34"),
            _option("--line", type=int, help="in place of --at, where there are no times"),
            _flag("--reset", "undo every edit"),
            *_JSON,
        ],
    ),
    "summary": (
        "reading.summary",
        "summarise at any depth",
        [*_ONE, *_VIEW, _option("--chapter", help="only this chapter, by number or id"), *_JSON],
    ),
    "speakers": (
        "reading.speakers",
        "list or edit speakers",
        [
            *_ONE,
            _option("--rename", nargs=2, metavar=("SPEAKER", "NAME"), help="name a speaker"),
            _option("--merge", nargs=2, metavar=("SPEAKER", "INTO"), help="make two labels one speaker"),
            _option("--clear", metavar="SPEAKER", help="remove a name, or undo a merge"),
            *_JSON,
        ],
    ),
    "search": (
        "asking.search",
        "find passages",
        [
            _option("query", nargs="+", help="words or a question"),
            _option("--words", type=int, default=1000, help="at most this many words in all (1000)"),
            *_SCOPE,
            *_JSON,
        ],
    ),
    "ask": (
        "asking.ask",
        "ask a question",
        [
            _option("question", nargs="+", help="the question"),
            _option("--conversation", metavar="NAME", help="questions with the same name follow on from each other"),
            *_SCOPE,
            *_JSON,
        ],
    ),
    "export": (
        "reading.export",
        "export the transcript, chapters or notes",
        [
            *_ONE,
            _option(
                "-f",
                "--format",
                help="transcript: vtt, srt, text, json; chapters: youtube, podcast, chapters-vtt, ffmetadata; "
                "or notes. By default it follows the name of --output, or else is text",
            ),
            _option("-o", "--output", metavar="FILE", help="write to a file"),
            _flag("--force", "replace that file if it exists"),
            *_VIEW,
            *_JSON,
        ],
    ),
    "evaluate": (
        "running.evaluate",
        "score the chapter methods on transcripts that have Podcasting 2.0 chapters beside them",
        [
            _option("folder", help="the transcripts and their chapters"),
            _option("--out", default="evaluation", metavar="FOLDER", help="for the tables and plots (evaluation)"),
            _option("--methods", nargs="+", help="of talktree, treeseg and sliding-window"),
            _option("--models", nargs="+", help="embedding models"),
            _option("--windows", nargs="+", type=int, help="window widths, in sentences"),
            _option("--gaps", nargs="+", type=int, help="least gaps between boundaries, in sentences"),
            *_JSON,
        ],
    ),
    "doctor": ("doctor.doctor", "check the set-up, and say how to mend it", _JSON),
}


def parser() -> argparse.ArgumentParser:
    settings = _Parser(add_help=False)
    group = settings.add_argument_group("settings (also TALKTREE_* variables, or a .env file)")
    for name, meaning in SETTINGS.items():
        group.add_argument(f"--{name.replace('_', '-')}", default=argparse.SUPPRESS, metavar="…", help=meaning)
    about = "Talk to your recordings. With no command, this serves the page."
    top = _Parser(prog="talktree", usage="talktree [COMMAND] [options]", description=about, parents=[settings])
    _NO_BROWSER(top)
    top.add_argument("--version", action="store_true", help="print the version")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", title="commands", prog="talktree")
    for name, (_, does, arguments) in COMMANDS.items():
        command = commands.add_parser(name, help=does, description=does, parents=[settings], allow_abbrev=False)
        for add_to in arguments:
            add_to(command)
    return top


def main(argv: Sequence[str] | None = None) -> None:
    # Imports and transcripts make many objects and few cycles, so the collector's usual pace is wasted.
    gc.set_threshold(50_000)
    args = parser().parse_args(argv)
    args.settings = {name: getattr(args, name) for name in SETTINGS if name in args}
    module, function = ("running.version" if args.version else COMMANDS[args.command or "serve"][0]).split(".")
    try:
        getattr(import_module(f"talktree.commands.{module}"), function)(args)
        sys.stdout.flush()
    except TalktreeError as error:
        from talktree.commands.printing import printable

        sys.exit(f"talktree: {printable(' '.join(str(error).split()))}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # As after `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
