"""The commands that read and edit a recording."""

from talktree.cli.usage.options import JSON, ONE, VIEW, Commands, flag, option, time

COMMANDS: Commands = {
    "transcript": ("reading.transcript", "print the transcript, with names", [*ONE, *JSON]),
    "chapters": (
        "reading.chapters",
        "list or edit chapters",
        [
            *ONE,
            *VIEW,
            option("--within", metavar="CHAPTER", help="list the parts of this chapter"),
            option("--split", metavar="CHAPTER", help="divide it where it divides best, or --at a time"),
            option("--merge", metavar="CHAPTER", help="join it with the next one"),
            option("--rename", nargs=2, metavar=("CHAPTER", "TITLE"), help="give it a title"),
            option("--move", metavar="CHAPTER", help="start it --at another time"),
            option("--at", type=time, metavar="TIME", help="for --split and --move, as 12:34"),
            option("--line", type=int, help="in place of --at, where there are no times"),
            flag("--reset", "undo every edit"),
            *JSON,
        ],
    ),
    "speakers": (
        "reading.speakers",
        "list or edit speakers",
        [
            *ONE,
            option("--rename", nargs=2, metavar=("SPEAKER", "NAME"), help="name a speaker"),
            option("--merge", nargs=2, metavar=("SPEAKER", "INTO"), help="make two labels one speaker"),
            option("--clear", metavar="SPEAKER", help="remove a name, or undo a merge"),
            *JSON,
        ],
    ),
}
