"""Holds a Langevin sampler against the exact law of its iterate, given the one before."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from regretcheck.conform.candidate import Candidate
from regretcheck.conform.normality import worst_departure
from regretcheck.conform.script import Failure, Floats, Outcome, Script, times

LAW = "lmc.prop-a.1.adaptive.corrected"
FALSE_ALARM_RATE = 5e-7
MOST_SCRIPTS = 75  # in the full profile
LEVEL = FALSE_ALARM_RATE / MOST_SCRIPTS


def chain_scripts(rng: Generator, single: bool) -> Iterator[Script]:
    """A cold chain has so little noise that a few runs pin its mean. Warm ones test the noise."""
    cold = 1e4 if single else 1e6

    def script(
        family: str, rows: Floats, reads: ArrayLike, steps: int, beta: float, chains: int, reach: float = 0.3
    ) -> Script:
        reg = float(rng.choice([0.5, 2]))
        step_size = float(f"{reach / (reg + np.linalg.eigvalsh(rows.T @ rows)[-1]):.2g}")
        seed = int(rng.integers(2**30))
        settings = {
            "reg": reg,
            "step_size": step_size,
            "inverse_temperature": beta,
            "steps": steps,
            "seed": seed,
        }
        rewards = (rows @ rng.normal(size=rows.shape[1]) + rng.normal(size=len(rows))).round(2)
        return replace(Script.of(family, settings, rows, rewards, reads), chains=chains)

    def gaussian(length: int, dim: int) -> Floats:
        return rng.normal(size=(length, dim)).round(2)

    yield script("cold", gaussian(5, 3), [1, 1, 0, 2, 1, 1], 3, cold, 16)
    yield script("one step", gaussian(5, 3), 1, 1, cold, 16)
    yield script("one dimension", gaussian(3, 1), 2, 2, cold, 16)
    yield script("step near the limit", gaussian(4, 2), [0, 0, 0, 1, 3], 4, cold, 16, reach=0.9)
    yield script("many steps", gaussian(4, 3), 1, 100, cold, 16, reach=0.02)
    yield script("ties", np.eye(3)[[0, 1, 2, 0, 1, 2]], 1, 2, cold, 16)
    yield script("low rank", np.outer([1, 0, 1, 1, -2], gaussian(1, 4)), 1, 2, cold, 16)
    for scale in (1e-6, 1e6):
        yield replace(script("extreme scale", gaussian(4, 2), 1, 2, cold, 16), scale=scale)
    yield script("no data", gaussian(0, 16), 1, 1, 4.0, 1500)
    yield script("warm", gaussian(2, 3), [0, 1, 2], 3, 0.5, 2500)
    yield script("many steps, warm", gaussian(6, 24), [0] * 6 + [8], 30, 2.0, 120, reach=0.45)
    yield script("step near the limit, warm", gaussian(3, 2), [0, 0, 0, 40], 2, 3.0, 100, reach=0.9)
    yield script("long", gaussian(1100, 3), np.arange(1101) % 50 == 0, 3, cold, 4)
    yield script("long, warm", gaussian(400, 24), np.arange(401) % 2 == 0, 2, 2.0, 16)


@dataclass(frozen=True)
class Sampler:
    """The sampler of the paper, or one that departs from it in a familiar way."""

    extra_steps: int = 0
    data_weight: float = 1.0  # in the gradient
    reg_weight: float = 1.0
    restarts: bool = False
    rows_behind: int = 0
    averages: bool = False

    def whiten(self, script: Script, draws: Floats) -> tuple[Floats, Floats, float]:
        """Residuals that are i.i.d. N(0, 1) if this sampler made `draws` (chain, read, coordinate).

        They come in the standard basis and in V's eigenbasis, with the log-determinant of the whitening.
        """
        assert script.rewards is not None
        reg, eta, beta = (script.settings[name] for name in ("reg", "step_size", "inverse_temperature"))
        given = np.maximum(np.repeat(np.arange(len(script.reads)), script.reads) - self.rows_behind, 0)
        padded, rewards = np.r_[np.zeros((1, script.dim)), script.rows], np.r_[0, script.rewards]
        weights = self.data_weight / (np.maximum(given, 1) if self.averages else np.ones(len(given)))
        moments = np.cumsum(padded * rewards[:, None], axis=0)[given] * weights[:, None]
        values, vectors = np.linalg.eigh(np.cumsum(padded[:, :, None] * padded[:, None], axis=0)[given])
        contraction = 1 - 2 * eta * (values * weights[:, None] + reg * self.reg_weight)
        powers = contraction ** np.arange(int(script.settings["steps"]) + self.extra_steps)[:, None, None]
        turned = partial(np.einsum, "...ri,rij->...rj")
        starts = np.concatenate([np.zeros_like(draws[:, :1]), draws[:, :-1] * (not self.restarts)], axis=1)
        means = turned(starts, vectors) * contraction ** len(powers)
        means += 2 * eta * turned(moments, vectors) * powers.sum(axis=0)
        spreads = np.sqrt(2 * eta / beta * (powers**2).sum(axis=0))
        residuals = (turned(draws, vectors) - means) / spreads
        return turned(residuals, vectors.swapaxes(1, 2)), residuals, float(np.log(spreads).sum()) * len(draws)


_MISTAKES = {
    "each round takes one step too few": Sampler(extra_steps=-1),
    "each round takes one step too many": Sampler(extra_steps=1),
    "a cold start: each round begins at 0, not at the last θ": Sampler(restarts=True),
    "stale data: the newest row is missing from the gradient": Sampler(rows_behind=1),
    "the gradient is half what it should be: it is 2(Vθ − b)": Sampler(data_weight=0.5, reg_weight=0.5),
    "the gradient is twice what it should be: it is 2(Vθ − b)": Sampler(data_weight=2, reg_weight=2),
    "the gradient has the wrong sign": Sampler(data_weight=-1, reg_weight=-1),
    "the gradient lacks the regulariser's term 2λθ": Sampler(reg_weight=0),
    "the regulariser's term in the gradient is λθ, and should be 2λθ": Sampler(reg_weight=0.5),
    "the loss is a mean over the rows, and should be their sum": Sampler(averages=True),
}


def judge_chain(candidate: Candidate, script: Script) -> Outcome:
    largest = script.settings["reg"] + np.linalg.eigvalsh(script.rows.T @ script.rows)[-1]
    if not script.reads.any() or script.settings["step_size"] * largest >= 0.99:
        return Outcome()  # simplifying a script can leave nothing to test, or an unstable step
    draws = np.array([_draws(candidate, script, chain) for chain in range(script.chains)])
    outcome = Outcome(cases=draws.shape[0] * draws.shape[1])
    departure = worst_departure(*Sampler().whiten(script, draws)[:2])
    if departure.p_value < LEVEL:
        detail = f"over {script.chains} seeds, {departure.words} (p < {max(departure.p_value, 1e-300):.0e})"
        outcome.failures[LAW] = Failure(len(script.rows), detail, partial(_cause, script, draws))
    return outcome


def _draws(candidate: Candidate, script: Script, chain: int) -> list[Floats]:
    return [
        one.numbers("sample()", one.call("sample"), (script.dim,)) for one in candidate.play(script, chain)
    ]


def _cause(script: Script, draws: Floats) -> str | None:
    """The likeliest familiar mistake, if it explains the draws, with the scale of the noise left free."""
    if (draws == draws[0]).all():
        return "every seed gives the same draws: the noise is missing, or `seed` is ignored for a fixed one"
    fits = []
    for mistake, sampler in {"": Sampler(), **_MISTAKES}.items():
        if script.settings["steps"] + sampler.extra_steps > 0:
            plain, turned, log_spread = sampler.whiten(script, draws)
            variance = float(np.mean(plain**2))
            rescaled = abs(variance - 1) > 4 * math.sqrt(2 / plain.size)
            noise = np.sqrt(variance) if rescaled else 1.0
            # Each departure from the paper must pay for itself in log-likelihood.
            cost = (
                plain.size * (np.log(noise) + variance / noise**2 / 2)
                + log_spread
                + 8 * (bool(mistake) + rescaled)
            )
            words = [mistake, f"the noise variance is {_estimate(variance, plain.size)}" * rescaled]
            fits.append((np.nan_to_num(cost, nan=np.inf), words, plain / noise, turned / noise))
    _, words, plain, turned = min(fits, key=lambda fit: fit[0])
    if any(words) and worst_departure(plain, turned).p_value > 1e-4:
        return ", and ".join(filter(None, words))
    return worst_departure(*Sampler().whiten(script, draws)[:2]).cause


def _estimate(variance: float, count: int) -> str:
    """A power of two is named outright, if the estimate is within its error of one."""
    nearest = float(2 ** np.round(np.log2(variance)))
    if abs(variance / nearest - 1) < 3 * math.sqrt(2 / count):
        return times(nearest)
    return f"about {times(float(f'{variance:.2g}'))}"
