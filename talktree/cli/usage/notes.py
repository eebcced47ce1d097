"""The commands that write about a recording."""

from talktree.cli.usage.options import JSON, ONE, VIEW, YES, Commands, flag, option, time

_OUTPUT = [
    option("-o", "--output", metavar="FILE", help="write to a file"),
    flag("--force", "replace that file if it exists"),
]
COMMANDS: Commands = {
    "minutes": (
        "minutes.minutes",
        "show, edit or export the minutes",
        [
            *ONE,
            option("--template", help="minutes, email, lecture, podcast, or one of your own"),
            option("-f", "--format", choices=("text", "markdown", "docx"), help="by default it follows --output"),
            *_OUTPUT,
            flag("--ids", "show each item's id, for the edits below"),
            option("--add", metavar="KIND", help="add a point, decision, action or question"),
            option("--edit", metavar="ITEM", help="change an item"),
            option("--text", help="with --add or --edit: the item's text"),
            option("--owner", help="with --add or --edit: who is to do it"),
            option("--due", help="with --add or --edit: by when"),
            option("--at", type=time, metavar="TIME", help="with --add: its moment"),
            option("--delete", metavar="ITEM", help="delete an item"),
            option("--done", metavar="ITEM", help="tick off an action item"),
            option("--reopen", metavar="ITEM", help="take its tick away"),
            *VIEW,
            *JSON,
        ],
    ),
    "summary": (
        "reading.summary",
        "summarise at any depth",
        [*ONE, *VIEW, option("--chapter", help="only this chapter, by number or id"), *JSON],
    ),
    "export": (
        "reading.export",
        "export the transcript, chapters or minutes",
        [
            *ONE,
            option(
                "-f",
                "--format",
                help="transcript: vtt, srt, text, json; chapters: youtube, podcast, chapters-vtt, ffmetadata; "
                "minutes: notes, docx. By default it follows the name of --output, or else is text",
            ),
            *_OUTPUT,
            *VIEW,
            *JSON,
        ],
    ),
    "upgrade": (
        "recordings.upgrade",
        "have the chat model write the minutes of a recording, or of all",
        [*ONE, *YES, *JSON],
    ),
}
