"""Parameters that are a number, or a function of a read-only view of the policy's state."""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

Number = TypeVar("Number", int, float)


class View:
    """What a schedule may read. Each quantity is computed when asked for, and none can be set.

    Every policy shows `round` (1 before any update), `dim` and `energy` (Σ‖x‖²). `dir(view)` lists the rest,
    such as `reg`, `logdet` and `lambda_max`.
    """

    __slots__ = ("_names", "_policy")
    _names: tuple[str, ...]
    _policy: object

    def __init__(self, policy: object, names: tuple[str, ...]) -> None:
        object.__setattr__(self, "_policy", policy)
        object.__setattr__(self, "_names", names)

    def __getattr__(self, name: str) -> float:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._names:
            owner = type(self._policy).__name__
            raise AttributeError(f"the state of {owner} has no {name!r}; it has {', '.join(self._names)}")
        value: float = getattr(self._policy, name)
        return value

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"cannot set {name!r}: the view of a policy's state is read-only")

    def __dir__(self) -> tuple[str, ...]:
        return self._names


Parameter: TypeAlias = float | Callable[[View], float]


def parameter(name: str, value: Parameter, check: Callable[[str, object], Number]) -> Parameter:
    """A number is checked now; a function's results are checked each time it is called."""
    return value if callable(value) else check(name, value)
