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
            flag("--reset", "take back every chapter edit"),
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
            option("--clear", metavar="SPEAKER", help="remove a name, or set a merged label apart"),
            *JSON,
        ],
    ),
    "lines": (
        "correcting.lines",
        "list the transcript's lines by number, or correct one",
        [
            *ONE,
            option("--edit", nargs=2, metavar=("LINE", "TEXT"), help="give it other words, or none to delete it"),
            option("--assign", nargs=2, metavar=("LINES", "SPEAKER"), help="give 12, or 12-15, to a speaker"),
            flag("--turn", "with --assign, the whole turn around those lines"),
            *JSON,
        ],
    ),
    "replace": (
        "correcting.replace",
        "replace a word or phrase in a recording or a collection",
        [
            option("old", help="the words as they stand; only whole words match"),
            option("new", help="the right words"),
            *ONE,
            option("--collection", help="in each of its recordings"),
            flag("--preview", "change nothing: show the matches, and words that sound alike"),
            option("--also", action="append", default=[], metavar="TEXT", help="another spelling to replace"),
            flag("--match-case", "only where the capitals are the same"),
            flag("--remember", "also in what is added to the collection later"),
            *JSON,
        ],
    ),
    "replacements": (
        "correcting.replacements",
        "list or forget a collection's remembered replacements",
        [option("collection", help="its name"), option("--forget", metavar="OLD", help="stop replacing this"), *JSON],
    ),
    "supersede": (
        "correcting.supersede",
        "correct a recording with one that was added as its duplicate",
        [
            option("old", help="it keeps its edits"),
            option("new", help="it gives its transcript, and is removed"),
            *JSON,
        ],
    ),
    "join": (
        "correcting.join",
        "join two parts of one meeting",
        [
            option("first", help="the recording that gets both parts"),
            option("second", help="the one that follows it"),
            flag("--remove", "then remove the second, with the answers that drew on it"),
            *JSON,
        ],
    ),
    "undo": ("correcting.undo", "take back a recording's last edit", [*ONE, *JSON]),
    "redo": ("correcting.redo", "make the edit that was last undone again", [*ONE, *JSON]),
    "history": ("correcting.history", "list a recording's edits", [*ONE, *JSON]),
}
