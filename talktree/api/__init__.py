"""`Talktree`: the one door to everything, for programs, the command line and the page.

A recording is named by its id or by a unique part of its title. The agent is imported on first use, so that listing
what is stored stays quick.
"""

from talktree.api.audio import AudioApi
from talktree.api.chapters import ChaptersApi
from talktree.api.editing import EditingApi
from talktree.api.model import ModelApi
from talktree.api.questions import QuestionsApi
from talktree.api.recordings import AddOptions, RecordingsApi
from talktree.api.speakers import SpeakersApi
from talktree.library.exporting import EXPORTS
from talktree.library.scoping import Filters

__all__ = ["EXPORTS", "AddOptions", "Filters", "Talktree"]


class Talktree(EditingApi, AudioApi, RecordingsApi, ChaptersApi, SpeakersApi, QuestionsApi, ModelApi):
    """A library of recordings. It can be shared between threads, and its folder between processes."""
