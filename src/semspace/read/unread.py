"""The files that could not be read, and whether a corpus can do without them."""

from dataclasses import dataclass, field

from ..errors import SemspaceError

NOT_READ = "Not read: "
MOST_UNREAD = 0.05  # the share of the files past which the rest are not the corpus that was meant


class FailedLate(SemspaceError):
    """Some text was given out before its file failed. Reading again leaves that file out."""


@dataclass
class Unread:
    """`causes` has a message for each file's label, and `files` counts all that were tried.

    `late` has the files that failed part of the way through, in this pass or an earlier one.
    """

    causes: dict[str, str] = field(default_factory=dict)
    files: int = 0
    first: SemspaceError | None = None
    late: dict[str, SemspaceError] = field(default_factory=dict)

    def add(self, label: str, name: str, error: SemspaceError) -> None:
        """The message is saved with the space, so the file's label takes the place of its path, `name`."""
        message = error.args[0].replace(name, label)
        self.causes[label] = message if label in message else f"{label}: {message}"
        self.first = self.first or error

    def add_late(self, label: str, name: str, error: SemspaceError) -> None:
        self.late[label] = error
        self.add(label, name, error)

    def refuse_known(self, label: str) -> None:
        """Fail at once on a file that an earlier pass could not finish."""
        if label in self.late:
            raise self.late[label]

    @property
    def notes(self) -> list[str]:
        return [f"{NOT_READ}{cause}." for _, cause in sorted(self.causes.items())]

    def check(self, strict: bool) -> None:
        """Refuse a corpus that lacks too many of its files."""
        if self.first is None or not (strict or len(self.causes) > MOST_UNREAD * self.files):
            return
        if self.files == 1:
            raise self.first
        rule = "--strict allows none" if strict else f"the limit is {MOST_UNREAD:.0%}"
        listed = "".join(f"\n  {cause}" for _, cause in sorted(self.causes.items()))
        raise SemspaceError(
            f"{len(self.causes):,} of the {self.files:,} files cannot be read, and {rule}; "
            f"mend them or move them away:{listed}"
        )
