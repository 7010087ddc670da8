"""The outside world: HTTP, kubectl and price scripts. Nothing here runs unless it is asked for."""


class SourceError(Exception):
    """A live source that gave no answer. Its words are safe to print."""

    def __init__(self, cause: str, remedy: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
