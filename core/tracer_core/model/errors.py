"""Errors that a user can cause or mend."""


class TracerError(Exception):
    """Its message is shown as it is, so it says what happened, to which file, and what to do."""


class Cancelled(Exception):
    """The user stopped the work. Raised from a progress callback or a search's checkpoint."""
