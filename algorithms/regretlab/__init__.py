"""Sketches and bandit policies: SCFD, CBSCFD, Langevin Thompson sampling and their baselines."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["CBSCFD", "FD", "LMCTS", "SCFD", "LinTS", "LinUCB", "load", "save"]

_HOMES = {
    "langevin": ("LMCTS",),
    "policies": ("CBSCFD", "LinTS", "LinUCB"),
    "schedules": (),
    "sketches": ("FD", "SCFD"),
    "storage": ("load", "save"),
}

if TYPE_CHECKING:
    from regretlab.langevin import LMCTS
    from regretlab.policies import CBSCFD, LinTS, LinUCB
    from regretlab.sketches import FD, SCFD
    from regretlab.storage import load, save
else:

    def __getattr__(name: str) -> object:
        """Import on first use: SciPy is slow to load, and a sketch or a data set needs none of it."""
        for home, names in _HOMES.items():
            if name == home:
                return import_module(f"regretlab.{home}")
            if name in names:
                globals()[name] = getattr(import_module(f"regretlab.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'regretlab' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
