"""The commands that keep the library."""

from talktree.cli.usage.options import JSON, ONE, YES, Commands, flag, option

_DETAILS = [
    option("--title", help="its title"),
    option("--date", help="when it took place, as 2026-03-14"),
    option("--collection", help="a name to group recordings by"),
    option("--url", help="where it plays on the web, for links to its moments"),
    option("--media", help="its audio or video; with update, '' detaches it"),
    option("--encoding", metavar="NAME", help="the text's encoding, such as windows-1250, if it is read wrongly"),
    flag("--copy", "keep a copy of the media, rather than play it from where it is"),
]

COMMANDS: Commands = {
    "add": (
        "recordings.add",
        "add transcripts, audio, video or folders of them",
        [
            option("paths", nargs="*", metavar="PATH", help="files or folders, or - to read text from the input"),
            flag("--sample", "add the bundled sample"),
            *_DETAILS,
            option("--speakers", type=int, help="how many voices to find in audio"),
            option("--language", help="the spoken language, such as fr; otherwise it is detected as it changes"),
            option("--attendees", default="", metavar="NAMES", help="who was there, separated by commas"),
            flag("--no-upgrade", "leave the chat model's work for later"),
            *YES,
            *JSON,
        ],
    ),
    "list": ("recordings.listing", "list the recordings", [option("--collection", help="only this one"), *JSON]),
    "update": (
        "recordings.update",
        "change a recording's details",
        [*ONE, *_DETAILS, option("--transcript", metavar="FILE", help="a corrected one, in place of its own"), *JSON],
    ),
    "remove": (
        "recordings.remove",
        "erase a recording; your own files stay",
        [*ONE, flag("--yes", "don't ask before answers that drew on it are erased too"), *JSON],
    ),
    "backup": (
        "backups.backup",
        "write the library and its media to one file; safe while the page runs",
        [option("file", help="the ZIP file to write"), flag("--all-media", "also media that was added by path"), *JSON],
    ),
    "restore": (
        "backups.restore",
        "make the library what a backup holds; safe while the page runs",
        [option("file", help="the backup"), flag("--replace", "even if the library has recordings"), *JSON],
    ),
    "doctor": ("doctor.doctor", "check the set-up, and say how to mend it", JSON),
}
