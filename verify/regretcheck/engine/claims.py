"""A claim is a check with an id and a source. It is declared once, and everything else reads that."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from regretcheck.engine.results import Verdict
from regretcheck.engine.statement import Check, Procedure, Statement

Defect: TypeAlias = Literal["false", "gap", "typo", "reading"]

# A module lists its claims under this name too, so that none is lost when two functions share a name.
DECLARED = "__claims__"
# Ids, keys and notes become the names of files.
_KEY, _NAME = re.compile(r"\w[\w-]*"), re.compile(r"\w[\w.-]*")


@dataclass(frozen=True, eq=False)
class Symbol:
    """An entry of a paper's glossary. A claim is shown with the entries that its statement mentions."""

    # Markdown: formulas, as in "$V_t$" or "$i$, $j$"; a term, as in "shrink"; or an input, as in "`pulls`".
    written: str
    # Markdown. The symbols that it mentions are shown too.
    meaning: str
    # What the checks call it. "NAME[]" is the input of that name where it is an array.
    inputs: Sequence[str] = ()
    # Ids or globs of the claims in which it has this meaning, in place of any other; by default all.
    only: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not (isinstance(self.written, str) and isinstance(self.meaning, str) and self.written.strip()):
            raise TypeError(
                r'a symbol and its meaning are texts, as in Symbol(r"$\lambda$", "the regulariser")'
            )
        if isinstance(self.inputs, str) or isinstance(self.only, str):
            raise TypeError("inputs and only are lists of names")

    @property
    def input_names(self) -> Sequence[str]:
        return self.inputs or re.findall(r"^`(.+)`$", self.written)


@dataclass(frozen=True, eq=False)
class Paper:
    """A file or a package has one, named PAPER. Its claims are those declared there."""

    key: str
    name: str
    title: str
    authors: str
    # What a reader can rely on, in a few sentences of Markdown.
    summary: str = ""
    # A package's modules of claims in reading order; any others follow.
    chapters: Sequence[str] = ()
    # The forms of the paper's algorithm that `--schedule` chooses from; the first is the default.
    schedules: Sequence[str] = ()
    # The folder that holds KEY/NOTE.md; by default `proofs_notes`, beside the paper.
    notes: Path | None = None
    # The hypotheses that all its claims share, in Markdown.
    setting: str = ""
    symbols: Sequence[Symbol] = ()
    # Who wrote its proofs and who has checked them, in Markdown.
    caution: str = ""
    home: dict[str, Any] = field(default_factory=lambda: sys._getframe(2).f_globals, init=False, repr=False)

    def __post_init__(self) -> None:
        if not _KEY.fullmatch(self.key):
            raise ValueError(f"a paper's key is made of letters, digits, _ and -, unlike {self.key!r}")
        if not all(isinstance(symbol, Symbol) for symbol in self.symbols):
            raise TypeError(r'symbols is a list such as [Symbol(r"$\lambda$", "the regulariser")]')

    @property
    def folder(self) -> Path:
        return Path(self.home.get("__file__", "notebook")).resolve().parent

    @property
    def notes_folder(self) -> Path:
        return self.folder / (self.notes or "proofs_notes")


@dataclass(frozen=True, eq=False)
class Claim:
    id: str
    where: str
    statement: str
    checks: Sequence[Check]
    note: str | None = None
    expected: Verdict | Mapping[str, Verdict] = "holds"
    defect: Defect | None = None
    uses: Sequence[str] = ()
    tags: Sequence[str] = ()
    # The file and line of the declaration.
    origin: tuple[str, int] = ("", 0)
    name: str = ""
    why: str = ""

    def __post_init__(self) -> None:
        for name in self.id, self.note or "none":
            if not _NAME.fullmatch(name):
                raise ValueError(f"an id or a note is named by letters, digits, ., _ and -, unlike {name!r}")
        if not all(isinstance(check, Statement | Procedure) for check in self.checks):
            raise TypeError("@claim goes above @forall, @probably, @conjecture or @procedure")
        for verdict in self.expected.values() if isinstance(self.expected, Mapping) else [self.expected]:
            if verdict not in get_args(Verdict):
                raise ValueError(f"expected must be one of {', '.join(get_args(Verdict))}, not {verdict!r}")
        if self.defect not in (None, *get_args(Defect)):
            raise ValueError(f"defect must be one of {', '.join(get_args(Defect))}, not {self.defect!r}")
        if isinstance(self.uses, str) or isinstance(self.tags, str):
            raise TypeError("uses and tags are lists of names")

    @property
    def paper(self) -> str:
        return self.id.partition(".")[0]

    @property
    def repairs(self) -> str | None:
        """The id of the printed claim, if this one is its repair."""
        return self.id.removesuffix(".corrected") if self.id.endswith(".corrected") else None

    @property
    def heading(self) -> str:
        """Its place in the paper. A repair is named as one."""
        return self.where + ", corrected" * bool(self.repairs and "corrected" not in self.where.lower())

    @property
    def title(self) -> str:
        return f"{self.heading}: {self.name}" if self.name else self.heading

    @property
    def statements(self) -> list[Statement[Any]]:
        return [check for check in self.checks if isinstance(check, Statement)]

    @property
    def in_setting(self) -> bool:
        """Whether the paper's standing hypotheses apply."""
        return all(isinstance(check, Statement) or check.in_setting for check in self.checks)

    def expected_on(self, schedule: str | None) -> Verdict:
        if isinstance(self.expected, str):
            return self.expected
        return self.expected.get(schedule or "", next(iter(self.expected.values())))


def claim(
    id: str,
    where: str,
    statement: str,
    *,
    name: str = "",
    note: str | None = None,
    expected: Verdict | Mapping[str, Verdict] = "holds",
    defect: Defect | None = None,
    why: str = "",
    uses: Sequence[str] = (),
    tags: Sequence[str] = (),
    also: Sequence[Check] = (),
) -> Callable[[Check], Claim]:
    """Declare a claim, decided by the decorated check and by any in `also`.

    `statement` is Markdown with $LaTeX$, hypotheses included. `name` says in a few words what it is about.
    `note` names a file among the paper's notes, without its suffix. `expected` may differ by schedule. `why`
    is one sentence on the cause, shown when it is refuted. `uses` holds the ids of its proof's premises. The
    tag "headline" puts it among the report's main results.
    """
    caller = sys._getframe(1)
    origin, declared = (caller.f_code.co_filename, caller.f_lineno), caller.f_globals.setdefault(DECLARED, [])

    def declare(check: Check) -> Claim:
        made = Claim(
            id, where, statement, (check, *also), note, expected, defect, uses, tags, origin, name, why
        )
        declared.append(made)
        return made

    return declare
