"""What `Talktree` returns. Times are seconds, and None where the source has none."""

from talktree.results.answers import (
    Answer,
    Conversation,
    EditAction,
    Event,
    Moment,
    Passage,
    Proposal,
    Quote,
    Quotes,
    Step,
    Suggestion,
    Text,
    ToolResult,
    Turn,
)
from talktree.results.audio import Draft, Voiceprint
from talktree.results.editing import History, Occurrence, Preview, RememberedReplacement, SoundAlike
from talktree.results.model import ModelStatus
from talktree.results.notes import Chapter, Estimate, Minutes, MinutesItem, MinutesSection, Point, Topic, UpgradeStatus
from talktree.results.recordings import Added, Backup, FileReport, FileStatus, Line, Recording, Removal
from talktree.results.speakers import Speaker

__all__ = [
    "Added",
    "Answer",
    "Backup",
    "Chapter",
    "Conversation",
    "Draft",
    "EditAction",
    "Estimate",
    "Event",
    "FileReport",
    "FileStatus",
    "History",
    "Line",
    "Minutes",
    "MinutesItem",
    "MinutesSection",
    "ModelStatus",
    "Moment",
    "Occurrence",
    "Passage",
    "Point",
    "Preview",
    "Proposal",
    "Quote",
    "Quotes",
    "Recording",
    "RememberedReplacement",
    "Removal",
    "SoundAlike",
    "Speaker",
    "Step",
    "Suggestion",
    "Text",
    "ToolResult",
    "Topic",
    "Turn",
    "UpgradeStatus",
    "Voiceprint",
]
