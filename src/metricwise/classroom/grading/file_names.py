"""Extract the sender and the order of attempts from the path of a submitted file.

Course sites put the sender, and sometimes a timestamp, before the name of the uploaded file. The
rules here rely on that order, and not on any one site's format.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from ..names import get_file_stem, get_name_forms, get_short_forms, join_words, split_words
from ..students import Student

_MAX_NAME_WORDS = 12
_MIN_IDENTIFIER_LENGTH = 3  # shorter ones would match week numbers and the like
_MAX_COPIED_SHEETS = 2  # a prefix of more sheets of other students is a title, not a sender
_TIMESTAMP = re.compile(
    r"(?P<date>\d{4}-\d\d-\d\d|(?:[A-Za-z]{3,9} \d\d?|\d\d? [A-Za-z]{3,9}),? \d{4})[-_ T]"
    r"(?P<hour>\d\d?)[-_:.]?(?P<minute>\d\d)(?:[-_:.]?(?P<second>\d\d))?(?P<period>\s?[AP]M)?"
)
_LATE_FLAG = re.compile(r"(?:^|[_/])LATE[_/]")
_FIELD_SEPARATOR = re.compile(r"[-_()\[\]]")
_UPLOAD_ID = re.compile(r"_\d{4,}(?=_)")
_SENDER_ID = re.compile(rf"^.*\d.*(?={_UPLOAD_ID.pattern})")  # another ID, before the upload's
_UPLOAD_NUMBERS = re.compile(r"(?:-\d{1,3})*$")


class Attempt(NamedTuple):
    sender: str | None
    time: datetime | None
    is_late: bool
    stem: str  # without the ID that a site may give each upload
    upload_numbers: list[int]

    def is_later_than(self, other: "Attempt") -> bool:
        """Return whether the names show that one person submitted `other`, and then this file."""
        if self.sender is None or self.sender != other.sender:
            return False
        if self.time and other.time and self.time != other.time:
            return self.time > other.time
        if self.is_late != other.is_late:
            return self.is_late
        return self.stem == other.stem and self.upload_numbers > other.upload_numbers


class _Mention(NamedTuple):
    prefix: tuple[str, ...]  # the words of the path, up to the end of this mention
    students: set[str]
    is_number: bool
    is_at_end: bool  # only numbers follow, such as the -1 of a second upload


class SenderIndex:
    """Finds the students that a path mentions by name or identifier.

    `submitted_sheets` has the path and the owner of each submitted sheet.
    """

    def __init__(
        self, students: Mapping[str, Student], submitted_sheets: Iterable[tuple[str, str]] = ()
    ) -> None:
        full_forms, short_forms = defaultdict(set), defaultdict(set)
        for sheet_name, student in students.items():
            # A login is often the part of an email address before the @.
            logins = [value.partition("@")[0] for value in student.identifiers]
            identifiers = [student.id, *student.identifiers, *logins]
            names = [student.name, get_file_stem(sheet_name)]
            aliases = [name for name in names if not name.isdigit()] + [
                value for value in names + identifiers if len(value) >= _MIN_IDENTIFIER_LENGTH
            ]
            for alias in set(aliases):
                for form in get_name_forms(alias):
                    full_forms[form].add(sheet_name)
            for form in get_short_forms(student.name):  # a site may omit a middle name
                short_forms[form].add(sheet_name)
        self._index = {**short_forms, **full_forms}
        self._owners_by_prefix: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for path, owner in submitted_sheets:
            for mention in self._find_mentions(_remove_extension(path)):
                self._owners_by_prefix[mention.prefix].add(owner)

    def find_senders(self, path: str, owner: str | None = None) -> set[str]:
        """Return the possible senders: one, several namesakes, or none.

        A copy of a sheet keeps its file name, so `owner` at the end of `path` is no evidence.
        """
        mentions = [
            mention
            for mention in self._find_mentions(_remove_extension(path))
            if not (mention.is_at_end and owner in mention.students)
            and len(self._owners_by_prefix[mention.prefix] - mention.students) <= _MAX_COPIED_SHEETS
        ]
        # The first name decides, because sites add numbers of their own that may equal an ID.
        senders: set[str] = set()
        for mention in sorted(mentions, key=lambda mention: mention.is_number):
            senders = senders & mention.students or senders or mention.students
        return senders

    def parse_attempt(self, path: str, owner: str) -> Attempt:
        """Extract what `path` shows about when a sheet of `owner` was submitted, and by whom."""
        # A directory above the sender's may be named after the time of the download.
        parts, parent = _remove_extension(path).split("/"), ""
        while len(parts) > 1 and not self.find_senders(f"{parent}{parts[0]}/"):
            parent += f"{parts.pop(0)}/"
        text = "/".join(parts)
        timestamp = _TIMESTAMP.search(text)
        senders, sender = self.find_senders(path, owner), None
        # Only the site's own prefix tells namesakes or anonymous senders apart.
        prefix = text[: timestamp.start()] if timestamp else "".join(_SENDER_ID.findall(text))
        if senders == {owner}:
            sender = owner
        elif prefix:
            sender = parent + prefix.replace("LATE_", "")
        elif owner in senders:
            sender = parts[0]
        stem = _UPLOAD_NUMBERS.sub("", text)
        return Attempt(
            sender,
            _parse_timestamp(timestamp) if timestamp else None,
            is_late(path),
            _UPLOAD_ID.sub("", stem),
            [int(number) for number in text[len(stem) :].split("-")[1:]],
        )

    def _find_mentions(self, path: str) -> Iterator[_Mention]:
        """Scan `path` for the longest runs of whole words that identify a student.

        A single word must fill a field, so the login `frost` is not in the title "Frost warnings".
        """
        components, earlier_words = _TIMESTAMP.sub("/", path).split("/"), list[str]()
        for index, text in enumerate(components, start=1):
            words, start = split_words(text), 0
            fields = list(map(split_words, _FIELD_SEPARATOR.split(text)))
            while start < len(words):
                for end in range(min(start + _MAX_NAME_WORDS, len(words)), start, -1):
                    run = words[start:end]
                    students = self._index.get(form := join_words(run))
                    if students and (len(run) > 1 or run in fields):
                        is_at_end = index == len(components) and all(map(str.isdigit, words[end:]))
                        prefix = (*earlier_words, *words[:end])
                        yield _Mention(prefix, students, form.isdigit(), is_at_end)
                        break
                start = end
            earlier_words += words


def is_late(path: str) -> bool:
    return bool(_LATE_FLAG.search(path))


def _parse_timestamp(match: re.Match[str]) -> datetime | None:
    """Return None for an invalid date, or a month that is not in English."""
    hour = int(match["hour"])
    if match["period"]:
        hour = hour % 12 + 12 * match["period"].endswith("PM")
    text = f"{match['date'].replace(',', '')} {hour}:{match['minute']}:{match['second'] or 0}"
    for date_format in "%Y-%m-%d", "%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y":
        with suppress(ValueError):
            return datetime.strptime(text, f"{date_format} %H:%M:%S")
    return None


def _remove_extension(path: str) -> str:
    return path.removesuffix(PurePosixPath(path).suffix).removesuffix(".ipynb")
