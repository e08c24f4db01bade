"""The checks of `regretcheck conform` as cases for someone's own test suite."""

from collections.abc import Callable
from functools import cache

from regretcheck.conform.examination import examine, require_options
from regretcheck.conform.kinds import KINDS, RUNS
from regretcheck.conform.wording import spell_out
from regretcheck.engine import Result


def _check(name: str, results: Callable[[], list[Result]]) -> Callable[[], None]:
    def check() -> None:
        __tracebackhide__ = True
        [result] = [result for result in results() if result.id == name]
        if not result.as_expected:
            raise AssertionError(spell_out(result))

    check.__name__ = name  # pytest takes the case's id from it
    return check


def checks(
    implementation: Callable[..., object], kind: str, *, precision: str = "float64", seed: int = 0
) -> list[Callable[[], None]]:
    """One function for each property, which raises `AssertionError` unless it holds.

    They share one examination, made in this process when the first is called:

        @pytest.mark.parametrize("check", checks(MySketch, "scfd"))
        def test_conforms(check):
            check()
    """
    require_options(implementation, kind, precision)
    results = cache(lambda: examine(implementation, kind, precision=precision, seed=seed))
    return [_check(name, results) for name in (RUNS, *KINDS[kind].properties)]
