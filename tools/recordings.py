"""The tool that lists the recordings."""

from talktree.tools.evidence import Evidence, Note
from talktree.tools.phrasing import by_date, counted, covered, described
from talktree.tools.workspace import Workspace


def list_recordings(workspace: Workspace) -> Evidence:
    """List the recordings in date order, with their lengths and speakers."""
    entries = by_date(workspace.entries)
    notes = [Note(f"- {described(entry)}") for entry in entries]
    return Evidence([Note(f"{counted(len(entries), 'recording')}:"), *notes], covered(workspace))
