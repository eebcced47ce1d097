"""The commands that search and ask."""

from talktree.cli.usage.options import JSON, Commands, option, time

_SCOPE = [
    option("--in", dest="recordings", action="append", metavar="RECORDING", help="only this one; can be repeated"),
    option("--collection", help="only this collection"),
    option("--since", metavar="DATE", help="only recordings from this date on"),
    option("--until", metavar="DATE", help="only recordings up to this date"),
    option("--speaker", help="only this person's words"),
    option("--chapter", help="only this chapter, by number or id"),
    option("--start", type=time, metavar="TIME", help="only from this time on, as 34:00"),
    option("--end", type=time, metavar="TIME", help="only up to this time"),
]

COMMANDS: Commands = {
    "search": (
        "asking.search",
        "find passages",
        [
            option("query", nargs="+", help="words or a question"),
            option("--words", type=int, default=1000, help="at most this many words in all (1000)"),
            *_SCOPE,
            *JSON,
        ],
    ),
    "ask": (
        "asking.ask",
        "ask a question",
        [
            option("question", nargs="+", help="the question"),
            option("--conversation", metavar="NAME", help="questions with the same name follow on from each other"),
            *_SCOPE,
            *JSON,
        ],
    ),
}
