"""Show users' text on a terminal."""


def printable(text: str) -> str:
    """Return `text` with escapes in place of the characters that a terminal would obey or hide."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
