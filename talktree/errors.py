"""The errors that Talktree raises. Each message is one line that says what to do."""


class TalktreeError(Exception):
    """A failure that the user can act on."""


class InputError(TalktreeError):
    """A file, argument or setting that can't be used."""


class NotFoundError(TalktreeError):
    """No single recording, chapter, speaker or conversation goes by that name."""


class ModelError(TalktreeError):
    """A model could not be loaded, or its server failed."""


class StorageError(TalktreeError):
    """The library or its index could not be read or written."""
