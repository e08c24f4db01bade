"""Makes a failing script small and plain, and finds out what the failure depends on."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from regretcheck.conform.script import Script

_LATE = 60  # rows; more than any buffer that is tried can explain
_READABLE = 30


def simpler(script: Script) -> Iterator[Script]:
    """Scripts that are one step simpler, boldest first. Each lowers a count, so that the descent ends."""
    if script.scale != 1:
        yield replace(script, scale=1.0)
    yield from _shorter(script)
    for column in reversed(range(script.dim)):
        # A sketch as large as its dimension is a special case, with faults of its own.
        if script.dim > 1 and script.dim != script.size + 1:
            yield replace(script, rows=np.delete(script.rows, column, axis=1))
    for name in ("size", "steps"):
        if script.settings.get(name, 0) > 2:
            for value in sorted({2, int(script.settings[name]) - 1}):
                yield replace(script, settings={**script.settings, name: value})
    if len(script.rows) <= _READABLE:
        yield from _plainer(script)


def _shorter(script: Script) -> Iterator[Script]:
    rounds = np.arange(len(script.rows))
    span = len(rounds)
    while span:
        for start in reversed(range(0, len(rounds), span)):
            yield script.select(np.delete(rounds, slice(start, start + span)))
        span //= 2


def _plainer(script: Script) -> Iterator[Script]:
    if script.chains > 1:
        for t in np.flatnonzero(script.reads):
            yield replace(script, reads=script.reads - (np.arange(len(script.reads)) == t))
    for digits in range(4):
        if (script.rows.round(digits) != script.rows).any():
            yield replace(script, rows=script.rows.round(digits) + 0.0)  # the sum turns −0 into 0
    if script.rewards is not None and not np.isin(script.rewards, (0, 1)).all():
        yield replace(script, rewards=np.ones(len(script.rows)))
    for index in zip(*np.nonzero(script.rows), strict=True):
        for value in (0,) if script.rows[index] == 1 else (0, 1):
            rows = script.rows.copy()
            rows[index] = value
            yield replace(script, rows=rows)


def circumstance(script: Script, fails: Callable[[Script], bool]) -> str | None:
    """What the script needs in order to fail, found by taking each likely thing away."""
    if script.scale != 1 and not fails(replace(script, scale=1.0)):
        return "only at this scale: look for an absolute threshold, an overflow or an underflow"
    if len(script.rows) > _LATE:
        return (
            f"only after many rows ({len(script.rows)}): look for a counter, a window or a periodic refresh"
        )
    if not script.size or not script.rows.size:
        return None
    rng = np.random.default_rng(0)
    if script.size > script.dim and not fails(
        replace(script, rows=np.pad(script.rows, ((0, 0), (0, script.size))))
    ):
        return "only when `size` exceeds `dim`: the SVD then has fewer than `size` values, and δ is 0"
    if fails(replace(script, rows=script.rows + 0.02 * rng.normal(size=script.rows.shape))):
        return None
    faint = 1e-4 * script.rows.sum(axis=0) * ~script.rows.any(axis=1, keepdims=True)
    if faint.any() and not fails(replace(script, rows=script.rows + faint)):
        return "only with zero rows: look for a division by a norm or a singular value"
    if np.linalg.matrix_rank(script.rows) < script.size:
        return "only at a rank below `size`: look at how zero singular values are handled"
    if not fails(replace(script, rows=script.rows * rng.uniform(0.9995, 1.0005, (len(script.rows), 1)))):
        return "only on ties: look at how equal singular values are handled, and clamp σ² − δ at 0"
    return None
