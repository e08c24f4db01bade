"""An object as a JSON description and a list of arrays."""

import inspect

import numpy as np

from regretlab.stateful import REGISTRY, Stateful
from regretlab.storage.archive import Arrays


class ForeignError(TypeError):
    """A value that is not ours to store, such as a user's function or network."""


def setting_names(kind: type[Stateful]) -> list[str]:
    """The constructor's arguments, but for the seed, whose effect is in the state."""
    return [name for name in inspect.signature(kind).parameters if name != "seed"]


def state_names(kind: type[Stateful]) -> list[str]:
    """What the class and its bases declare as state, the bases' first."""
    names = (name for base in reversed(kind.__mro__) for name in vars(base).get("_state", ()))
    return list(dict.fromkeys(names))


def describe(instance: Stateful, arrays: Arrays) -> dict[str, object]:
    """The class, the settings, the names of the user's own settings, and the state. `arrays` is added to."""
    kind = type(instance)
    if REGISTRY.get(kind.__name__) is not kind:
        raise ForeignError(f"save stores regretlab's sketches and policies, not {kind.__name__}")
    settings, own = {}, []
    for name in setting_names(kind):
        stored = len(arrays)
        value = getattr(instance, f"_{name}" if hasattr(instance, f"_{name}") else name, NotImplemented)
        try:
            settings[name] = _encode(value, arrays, whole=True)
        except ForeignError:
            own.append(name)
            del arrays[stored:]
    state = {name: _encode(getattr(instance, name), arrays, whole=False) for name in state_names(kind)}
    return {"class": kind.__name__, "settings": settings, "own": own, "state": state}


def _encode(value: object, arrays: Arrays, *, whole: bool) -> object:
    """With `whole`, an object that has any setting of the user's own counts as the user's own."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, np.random.Generator):
        return {"generator": _encode(dict(value.bit_generator.state), arrays, whole=whole)}
    if isinstance(value, list | tuple):
        items = [_encode(item, arrays, whole=whole) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {"dict": {key: _encode(item, arrays, whole=whole) for key, item in value.items()}}
    if isinstance(value, Stateful):
        description = describe(value, arrays)
        if not (whole and description["own"]):
            return description
    raise ForeignError(f"cannot store a {type(value).__name__}")
