"""The streams that sketches and CBSCFD are put through. Short ones come first."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from regretcheck.conform.script import Floats, Script

ROWS_PER_SIZE = 4  # a sketch may hold this many rows for each unit of its size

_SHAPES = ((3, 2), (5, 3), (11, 4))
_EDGE_SHAPES = ((3, 1), (1, 1), (3, 3), (2, 4), (1, 2))
_LONG = 1100


def sketch_scripts(rng: Generator, single: bool) -> Iterator[Script]:
    scales = (1e-8, 1e8, 1e-14, 1e14) if single else (1e-8, 1e8, 1e-30, 1e30, 1e-140, 1e140)
    for family, size, rows in _short_streams(rng):
        yield _sketch_script(family, size, rows)
    for dim, size in _SHAPES:
        yield _sketch_script("one starved direction", size, _starved(dim, size))
        growth = np.geomspace(1e-3, 1e3, 8 * size)[:, None]
        yield _sketch_script("growing rows", size, _tight(rng, dim, size, 8 * size) * growth)
        yield _sketch_script("fading rows", size, rng.normal(size=(8 * size, dim)) / growth)
    for scale in scales:
        yield replace(_sketch_script("extreme scale", 3, _tight(rng, 5, 3, 26)), scale=scale)
    yield _seldom_read(_sketch_script("seldom read", 3, _tight(rng, 5, 3, 90)))
    yield _sketch_script("long", 3, rng.normal(size=(300, 7)))
    # Growth lets the latest rows outweigh the rest, so that a late fault is as plain as an early one.
    late = _tight(rng, 3, 2, _LONG) * np.geomspace(1, 100, _LONG)[:, None]
    yield _sketch_script("long", 2, late)


def bandit_scripts(rng: Generator, single: bool) -> Iterator[Script]:
    """All are well enough conditioned for the printed update (4), which is a right implementation."""

    def script(family: str, size: int, rows: Floats, reg: float = 0.0) -> Script:
        settings = {
            "size": size,
            "reg": reg or float(rng.choice([2, 3, 5] if single else [0.25, 0.5, 2, 3])),
            "exploration": float(rng.choice([0.7, 1.5, 4])),
        }
        return Script.of(family, settings, rows, rng.normal(size=len(rows)).round(2) / 2)

    for family, size, rows in _short_streams(rng):
        yield script(family, size, rows)
    if not single:
        yield script("small reg", 3, rng.normal(size=(30, 7)), reg=2e-3)
    for scale in (1e-6, 1e6) if single else (1e-8, 1e8, 1e-30, 1e30):
        yield replace(script("extreme scale", 3, rng.normal(size=(20, 6))), scale=scale)
    yield _seldom_read(script("seldom read", 3, rng.normal(size=(90, 6))))
    yield script("long, low rank", 3, _low_rank(rng, 5, 2, 300) / 4, reg=4.0)
    yield script("long", 3, rng.normal(size=(_LONG, 6)))


def _sketch_script(family: str, size: int, rows: Floats) -> Script:
    return Script.of(family, {"size": size}, rows, reads=np.arange(len(rows) + 1) > 0)


def _seldom_read(script: Script) -> Script:
    """Reading may flush a buffer, and so hide what happens when the buffer fills."""
    rounds = np.arange(len(script.reads))
    return replace(script, reads=((rounds > 0) & (rounds % 30 == 0)).astype(np.int64))


def _short_streams(rng: Generator) -> Iterator[tuple[str, int, Floats]]:
    """Each is long enough for two shrinks of the largest buffer allowed."""
    for dim, size in _SHAPES:
        length = 2 * ROWS_PER_SIZE * size + 2
        axes, turned = np.eye(dim), _rotation(rng, dim)
        cycle = np.arange(length)
        yield "Gaussian", size, rng.normal(size=(length, dim))
        yield "tight", size, axes[cycle % size] * np.where(cycle % size == size - 1, 1, 2)[:, None]
        yield "tight", size, _tight(rng, dim, size, length)
        yield "ties", size, axes[cycle % size]
        yield "ties", size, axes[cycle % dim]
        yield "ties", size, turned[cycle % dim]
        yield "ties", size, axes[np.maximum(cycle - size, 0) % min(dim, 2 * size)] * (cycle >= size)[:, None]
        yield "small integers", size, rng.integers(-1, 2, size=(length, dim)).astype(float)
        yield "repeated row", size, np.tile(rng.normal(size=dim), (length, 1))
        yield "low rank", size, _low_rank(rng, dim, size - 1, length)
        yield (
            "rank that grows",
            size,
            np.r_[_low_rank(rng, dim, 1, length // 2), _tight(rng, dim, size, length)],
        )
        yield "zero rows", size, _tight(rng, dim, size, length) * (rng.random((length, 1)) < 0.6)
    yield "zero rows", 2, np.zeros((10, 3))
    for dim, size in _EDGE_SHAPES:
        yield "unusual shape", size, rng.normal(size=(ROWS_PER_SIZE * size + 4, dim))
    yield "wide", 2, _tight(rng, 70, 2, 18)
    yield "wide", 9, rng.normal(size=(42, 24))
    yield "wide", 9, _tight(rng, 24, 9, 42)


def _rotation(rng: Generator, dim: int) -> Floats:
    return np.asarray(np.linalg.qr(rng.normal(size=(dim, dim))).Q, dtype=float)


def _low_rank(rng: Generator, dim: int, rank: int, length: int) -> Floats:
    return rng.normal(size=(length, rank)) @ _rotation(rng, dim)[:rank]


def _tight(rng: Generator, dim: int, size: int, length: int) -> Floats:
    """m − 1 heavy directions and a light one, which each shrink wipes out.

    Under every schedule the error then equals its bound, so that the least excess shows.
    """
    direction = np.arange(length) % size
    norms = rng.uniform(0.8, 1, length) * np.where(direction == size - 1, 1, 1.5)
    rows: Floats = _rotation(rng, dim)[direction] * (norms * rng.choice([-1, 1], length))[:, None]
    return rows


def _starved(dim: int, size: int) -> Floats:
    """A light direction that just overtakes the others, unless they were shrunk too little.

    Faint rows follow each of its two doses, to force a shrink out of any buffer.
    """
    doses = [dose for energy in (0.999, 0.006) for dose in (energy, *[1e-6] * (ROWS_PER_SIZE * size))]
    rows: Floats = np.r_[np.eye(dim)[: size - 1], np.outer(np.sqrt(doses), np.eye(dim)[size - 1])]
    return rows
