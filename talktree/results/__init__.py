"""What `Talktree` returns. Times are seconds, and None where the source has none."""

from talktree.results.answers import *  # noqa: F403
from talktree.results.audio import *  # noqa: F403
from talktree.results.editing import *  # noqa: F403
from talktree.results.model import *  # noqa: F403
from talktree.results.notes import *  # noqa: F403
from talktree.results.recordings import *  # noqa: F403
from talktree.results.speakers import *  # noqa: F403
