"""How time and memory grow with the rows, the dimension, the arms and the round."""

import copy
import pickle
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from benchmarks.timing import TURNS, Entry, Spread, interleaved
from benchmarks.workloads import arm_sets, gaussian_rows, rounds
from regretcheck.engine import Curve, Plot
from regretlab import CBSCFD, LMCTS, SCFD, LinTS, LinUCB
from regretlab.policy import Policy

SIZE = 20
TENFOLD_GOAL = 12
FLAT_GOAL = 1.1  # no growth, up to the noise of the timing
FLAT_TURNS = 45  # in nine turns that noise is larger


def sketching(count: int, dim: int) -> Entry:
    stream = gaussian_rows(count, dim)
    return Entry("SCFD", lambda: SCFD(dim, SIZE).update(stream))


def playing(count: int, dim: int) -> Entry:
    """Whole periods of the sketch, so that every sample has its share of shrinks."""
    play = rounds("CBSCFD", CBSCFD(dim, SIZE), count, dim, warm_up=SIZE).run
    return Entry("CBSCFD", lambda: [play() for _ in range(SIZE + 1)], SIZE + 1)


def timed_curve(label: str, sizes: Sequence[int], entries: Sequence[Entry], turns: int = TURNS) -> Curve:
    times = [Spread.of(sample) for sample in interleaved(entries, turns)]
    band = [1e3 * time.low for time in times], [1e3 * time.high for time in times]
    return Curve(label, sizes, [1e3 * time.median for time in times], band=band)


def scaling(title: str, x_label: str, sizes: Sequence[int], make: Callable[[int], Entry]) -> Plot:
    """`sizes` go up tenfold."""
    measured = timed_curve("measured", sizes, [make(size) for size in sizes])
    arm_sets.cache_clear()
    allowed = [measured.y[0] * TENFOLD_GOAL**step for step in range(len(sizes))]
    goal = Curve(f"{TENFOLD_GOAL}× for each 10×", sizes, allowed, role="bound")
    return Plot(title, x_label, "milliseconds", [measured, goal], log_x=True, log_y=True)


def aged(policy: Policy, ages: Sequence[int]) -> Iterator[Policy]:
    """Copies of the policy after each number of rows."""
    stream = gaussian_rows(ages[-1], policy.dim) / policy.dim**0.5
    for age in ages:
        batch = stream[policy.round - 1 : age]
        policy.update(batch, batch[:, 0])
        yield copy.deepcopy(policy)


def rounds_from(start: Policy) -> Entry:
    """Each call plays on from the same age."""
    count = 2 * (SIZE + 1)
    return Entry("", lambda: rounds("", copy.deepcopy(start), 50, start.dim, warm_up=count), count)


def ageing() -> Iterator[Plot]:
    ages, times, memory = [1000, 10_000, 100_000], [], []
    for policy in CBSCFD(100, SIZE), LinUCB(100), LinTS(100), LMCTS(100):
        name, copies = type(policy).__name__, list(aged(policy, ages))
        times.append(timed_curve(name, ages, [rounds_from(each) for each in copies], FLAT_TURNS))
        memory.append(Curve(name, ages, [len(pickle.dumps(each)) / 1024 for each in copies]))
    yield Plot("A round, d = 100, 50 arms", "rounds played", "milliseconds", times, log_x=True)
    yield Plot("The state, d = 100", "rounds played", "KiB", memory, log_x=True)


def plots() -> Iterator[Plot]:
    dims = [200, 2000, 20_000]
    yield scaling("SCFD, d = 2,000, m = 20", "rows", [210, 2100, 21_000], partial(sketching, dim=2000))
    yield scaling("SCFD, 420 rows, m = 20", "dimension", dims, partial(sketching, 420))
    yield scaling("A CBSCFD round, 100 arms, m = 20", "dimension", dims, partial(playing, 100))
    yield scaling("A CBSCFD round, d = 2,000, m = 20", "arms", [10, 100, 1000], partial(playing, dim=2000))
    yield from ageing()
