"""Exact binomial tests, at the suite's false-alarm rate."""

from regretcheck.engine.declaration import FALSE_ALARM
from regretcheck.engine.results import Finding


def rarely_fails(failures: int, runs: int, allowed: float, event: str) -> Finding:
    """Test that `event` has probability at most `allowed`, from independent runs."""
    from scipy.special import betaincinv
    from scipy.stats import binom

    most = int(binom.isf(FALSE_ALARM, runs, allowed))
    if most >= runs:
        return Finding(
            "undecided", f"{runs:,} runs are too few to test a probability of {allowed:.3g}.", runs
        )
    detected = betaincinv(most + 1, runs - most, 0.99)
    ceiling = 1.0 if failures == runs else betaincinv(failures + 1, runs - failures, 1 - FALSE_ALARM)
    evidence = (
        f"{event} in {failures:,} of {runs:,} independent runs, where a probability of {allowed:.3g} is "
        f"allowed; the exact binomial bound on it is {ceiling:.3g}. The test has the false-alarm rate "
        f"{FALSE_ALARM:g}, and would detect a probability of {detected:.3g} 99 times in 100."
    )
    return Finding("refuted" if failures > most else "holds", evidence, runs)
