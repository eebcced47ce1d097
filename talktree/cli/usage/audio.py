"""The commands for sound: watched folders, clips, the vocabulary and known voices."""

from talktree.cli.usage.options import JSON, ONE, VIEW, Commands, flag, option, time

COMMANDS: Commands = {
    "watch": (
        "audio.watch",
        "add each file of a folder once it is complete",
        [
            option("folder", help="the folder to watch, with its subfolders"),
            option("--collection", help="a name to group its recordings by"),
            option("--language", help="the spoken language, such as fr; otherwise it is detected"),
            option("--settle", type=float, default=10, metavar="SECONDS", help="how long a file must rest (10)"),
            flag("--copy", "keep a copy of the media, rather than play it from where it is"),
            flag("--no-upgrade", "leave the chat model's work for later"),
        ],
    ),
    "clip": (
        "audio.clip",
        "save a part as audio or video, with its subtitles",
        [
            *ONE,
            option("--from", dest="start", type=time, metavar="TIME", help="where it starts, as 12:34"),
            option("--to", dest="end", type=time, metavar="TIME", help="where it ends"),
            option("--chapter", help="a chapter's number or id, in place of the times"),
            *VIEW,
            option("-o", "--output", default=".", help="a new .mp4, .m4a, .mp3 or .wav file, or a folder"),
            *JSON,
        ],
    ),
    "vocabulary": (
        "audio.vocabulary",
        "list or edit the names and terms that the transcriber expects",
        [
            option("--add", nargs="+", default=[], metavar="TERM", help="expect these"),
            option("--remove", nargs="+", default=[], metavar="TERM", help="no longer expect these"),
            option("--collection", help="for this collection, rather than the whole library"),
            *JSON,
        ],
    ),
    "voices": (
        "audio.voices",
        "list or forget the voices that are known again",
        [
            option("--forget", metavar="NAME", help="erase this person's voiceprints"),
            flag("--forget-all", "erase every voiceprint"),
            *JSON,
        ],
    ),
}
