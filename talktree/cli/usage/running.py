"""The commands that run a server or an evaluation."""

from talktree.cli.usage.options import JSON, NO_BROWSER, Commands, option

COMMANDS: Commands = {
    "serve": ("running.serve", "serve the page, as `talktree` alone does", [NO_BROWSER]),
    "evaluate": (
        "running.evaluate",
        "score the chapter methods on transcripts that have Podcasting 2.0 chapters beside them",
        [
            option("folder", help="the transcripts and their chapters"),
            option("--out", default="evaluation", metavar="FOLDER", help="for the tables and plots (evaluation)"),
            option("--methods", nargs="+", help="of talktree, treeseg and sliding-window"),
            option("--models", nargs="+", help="embedding models"),
            option("--windows", nargs="+", type=int, help="window widths, in sentences"),
            option("--gaps", nargs="+", type=int, help="least gaps between boundaries, in sentences"),
            *JSON,
        ],
    ),
}
