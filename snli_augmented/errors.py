"""The errors that a user can act on. The command line prints them without a traceback."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message says what was expected, what came and the likely fix."""


class SourceTooSmallError(InputError):
    """The source cannot fill every case. `largest` is the largest count per case that it can fill."""

    def __init__(self, message: str, largest: int = 0) -> None:
        super().__init__(message)
        self.largest = largest
