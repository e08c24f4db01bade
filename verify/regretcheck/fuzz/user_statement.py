"""A user's function as a statement: what it returns is checked, and a fault is traced to its line."""

import contextlib
import inspect
import linecache
import math
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from regretcheck.engine import Below, Equal, Statement
from regretcheck.engine.relations import Relation, relations


class UserStatement:
    def __init__(self, function: Callable[[Any], Statement]) -> None:
        self._function = function
        self._code = inspect.unwrap(function).__code__
        self._last_view: Any = None

    def __call__(self, view: Any) -> Statement:
        self._last_view = view
        returned = self._function(view)
        if isinstance(returned, Iterator):  # a generator's own errors must keep their traceback
            returned = list(returned)
        try:
            return [_checked(relation) for relation in relations(returned)]
        except TypeError as error:
            raise TypeError(f"{error}{self.last_exit()}") from None

    def last_exit(self) -> str:
        """The line at which the function returned in the last round. A traceback would not have it."""
        line, before = self._code.co_firstlineno, sys.getprofile()

        def note(frame: FrameType, event: str, argument: object) -> None:
            nonlocal line
            if event == "return" and frame.f_code is self._code:
                line = frame.f_lineno

        if self._last_view is not None:
            sys.setprofile(note)
            with contextlib.suppress(Exception):
                relations(self._function(self._last_view))
            sys.setprofile(before)
        file = self._code.co_filename
        return f"\n  at {file}, line {line}: {linecache.getline(file, line).strip()}"


def _checked(relation: Relation) -> Relation:
    if not isinstance(relation, Below | Equal):
        left, right = relation
        if isinstance(left, bool) or isinstance(right, bool):
            raise TypeError(f"expected the two sides as numbers, not their comparison; got {relation!r:.60}")
        if (isinstance(left, float) and not left < math.inf) or (
            isinstance(right, float) and not right > -math.inf
        ):
            raise TypeError(f"expected a pair of finite numbers (left, right); got {relation!r:.60}")
    return relation
