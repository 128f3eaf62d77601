"""Reading the commands of `play` and `assist`."""

from kibitz.core.errors import KibitzError, quote
from kibitz.core.text import whole_number


def first_word(line: str) -> tuple[str, str]:
    word, _, rest = line.partition(" ")
    return word.lower(), rest.strip()


def check_bare(word: str, rest: str) -> None:
    """Refuse words after a command that would otherwise ignore them."""
    if rest.strip():
        raise KibitzError(f"`{word}` takes nothing after it, but got {quote(rest)}")


def meld_index(text: str, melds: int) -> int:
    """The index of the meld that is drawn with this number."""
    number = whole_number(text, "a meld's number")
    if not 1 <= number <= melds:
        raise KibitzError(f"there is no meld {number}: the table has {melds}")
    return number - 1
