"""The commands and their arguments, apart from the code that runs them, so that `--help` is quick."""

from talktree.cli.usage import asking, audio, editing, mcp, notes, recordings, running

COMMANDS = (
    recordings.COMMANDS
    | asking.COMMANDS
    | notes.COMMANDS
    | editing.COMMANDS
    | audio.COMMANDS
    | mcp.COMMANDS
    | running.COMMANDS
)
