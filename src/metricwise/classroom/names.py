"""Compare students' names, and convert them to file names."""

import re
from unicodedata import category, normalize

# Delete the accents of Latin, Greek and Cyrillic letters. The combining marks of other scripts,
# such as Devanagari's vowel signs, are outside this range and stay significant.
_PLAIN_LETTERS = dict.fromkeys(range(0x300, 0x370), "") | {
    ord(letter): plain  # these letters have no Unicode decomposition
    for letter, plain in zip("øłđð\u0131æœþ", [*"olddi", "ae", "oe", "th"], strict=True)
}
_WINDOWS_RESERVED_NAME = r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)"
MAX_STEM_LENGTH = 60  # characters: up to 240 bytes, and a file system allows 255


def split_words(text: str) -> list[str]:
    """Split `text` into words without accents, case or punctuation.

    Examples
    --------
    >>> split_words("O'Gamma, José_4"), split_words("मीना") == split_words("मोना")
    (['o', 'gamma', 'jose', '4'], False)
    """
    plain_text = normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return "".join(char if category(char)[0] in "LMN" else " " for char in plain_text).split()


def join_words(words: list[str]) -> str:
    """Concatenate `words`, but keep a number separate: `student1_1` must not equal `student11`."""
    return "".join(f" {word}" if word[0].isdigit() else word for word in words).lstrip()


def get_name_forms(name: str) -> set[str]:
    """Return the normalised forms of `name`, with the surname first or last.

    Examples
    --------
    >>> sorted(get_name_forms("O'Gamma, Wei"))
    ['ogammawei', 'weiogamma']
    """
    parts = re.split(r"[\s,]+", name)
    rotations = [split_words(" ".join(parts[i:] + parts[:i])) for i in range(len(parts))]
    return {form for words in rotations for form in (join_words(words), "".join(words)) if form}


def get_short_forms(name: str) -> set[str]:
    """Return the normalised forms of the first given name with one other part of `name`.

    Examples
    --------
    >>> sorted(get_short_forms("Beta, Bo Jay"))
    ['betabo', 'bobeta', 'bojay', 'jaybo']
    """
    parts = " ".join(reversed(name.split(","))).split()
    return {form for part in parts[1:] for form in get_name_forms(f"{parts[0]} {part}")}


def get_file_stem(name: str) -> str:
    """Convert a student's name to a file name that is valid on every platform."""
    stem = re.sub(r'^\.|[<>:"/\\|?*\x00-\x1f]', "_", name[:MAX_STEM_LENGTH])
    return re.sub(_WINDOWS_RESERVED_NAME, r"\1_", stem)
