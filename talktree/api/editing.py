"""Correcting a transcript, and undoing edits."""

from talktree.api.base import Base


class EditingApi(Base):
    pass
