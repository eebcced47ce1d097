"""The commands that write about a recording."""

from talktree.cli.usage.options import JSON, ONE, VIEW, YES, Commands, flag, option

COMMANDS: Commands = {
    "summary": (
        "reading.summary",
        "summarise at any depth",
        [*ONE, *VIEW, option("--chapter", help="only this chapter, by number or id"), *JSON],
    ),
    "export": (
        "reading.export",
        "export the transcript, chapters or notes",
        [
            *ONE,
            option(
                "-f",
                "--format",
                help="transcript: vtt, srt, text, json; chapters: youtube, podcast, chapters-vtt, ffmetadata; "
                "or notes. By default it follows the name of --output, or else is text",
            ),
            option("-o", "--output", metavar="FILE", help="write to a file"),
            flag("--force", "replace that file if it exists"),
            *VIEW,
            *JSON,
        ],
    ),
    "upgrade": ("recordings.upgrade", "have the chat model summarise a recording, or all", [*ONE, *YES, *JSON]),
}
