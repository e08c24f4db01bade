"""Holds an implementation of CBSCFD against the scores of Algorithm 2, under any of its readings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from regretcheck.conform.candidate import Candidate, Instance
from regretcheck.conform.script import Failure, Floats, Outcome, Script, times

SCORES = "conform.scores"
SCHEDULES = ("paper", "empty", "every_round")

_MOST_READINGS = 200


@dataclass(frozen=True, eq=False)
class Reading:
    """One state that Algorithm 2 may be in: B = ZᵀZ, α, and the number of rows of Z."""

    schedule: str
    gram: Floats
    alpha: float
    held: int

    def successors(self, row: Floats, size: int, tolerance: float) -> Iterator["Reading"]:
        """Code that drops zero rows leaves it to rounding which rows are zero, so any count is right."""
        gram = self.gram + np.outer(row, row)
        if not row.any():
            yield self
        if self.schedule != "every_round" and self.held + 1 < 2 * size:
            yield Reading(self.schedule, gram, self.alpha, self.held + 1)
            return
        values, vectors = np.linalg.eigh(gram)
        delta = max(float(values[-size]), 0.0) if size <= len(values) else 0.0
        shrunk = np.maximum(values - delta, 0)
        gram = (vectors * shrunk) @ vectors.T
        fewest = size - 1 if self.schedule == "every_round" else int((shrunk > tolerance * values[-1]).sum())
        for held in range(fewest, size):
            yield Reading(self.schedule, gram, self.alpha + delta, held)

    def predict(self, arms: Floats, moment: Floats) -> tuple[Floats, Floats]:
        """Each arm's estimated reward and width."""
        solved = np.linalg.solve(self.gram + self.alpha * np.eye(len(moment)), arms.T)
        return moment @ solved, np.sqrt((arms.T * solved).sum(axis=0))

    def repeats(self, other: "Reading") -> bool:
        if (self.schedule, self.held) != (other.schedule, other.held):
            return False
        return bool(abs(self.gram - other.gram).max() + abs(self.alpha - other.alpha) < 1e-11 * self.alpha)


def first_readings(script: Script) -> list[Reading]:
    nothing = np.zeros((script.dim, script.dim))
    return [
        Reading(name, nothing, script.settings["reg"], script.size * (name == "paper")) for name in SCHEDULES
    ]


def advance(readings: list[Reading], row: Floats, size: int, tolerance: float) -> list[Reading]:
    distinct: list[Reading] = []
    for reading in readings:
        for successor in reading.successors(row, size, tolerance):
            if not any(map(successor.repeats, distinct)):
                distinct.append(successor)
    return distinct


def judge_scores(candidate: Candidate, script: Script) -> Outcome:
    """Follow every reading that has explained all the scores so far, and fail when none is left."""
    assert script.rewards is not None
    outcome, readings, seen = Outcome(), first_readings(script), 0
    exploration = script.settings["exploration"]
    others = np.random.default_rng(0).normal(size=(3, script.dim)).round(1)
    for instance in candidate.play(script):
        t = instance.rounds
        for row in script.rows[seen:t]:
            readings = advance(readings, row, script.size, candidate.tolerance)
            if len(readings) > _MOST_READINGS:
                return outcome  # the stream no longer tells the readings apart
        seen, moment = t, script.rewards[:t] @ script.rows[:t]
        arms = np.r_[
            others[: 1 + t % 3], script.rows[max(t - 2, 0) : t], np.eye(script.dim)[: t % 2 * script.dim]
        ]
        scores = _ask(instance, script, arms)
        # No score exceeds its arm's width times this, as ‖Xᵀy‖ ≤ ‖y‖₂ in the norm of V̂⁻¹.
        reach = exploration + float(np.linalg.norm(script.rewards[:t]))
        fits = []
        for reading in readings:
            means, widths = reading.predict(arms, moment)
            condition = 1 + float(np.linalg.norm(reading.gram)) / reading.alpha
            allowed = (candidate.tolerance + 30 * candidate.epsilon * condition**2) * reach * widths
            expected = means + exploration * widths
            fits.append((abs(scores - expected) / np.maximum(allowed, np.finfo(float).tiny), expected))
        errors, expected = min(fits, key=lambda fit: fit[0].max())
        outcome.cases += 1
        outcome.note_ratio(SCORES, min(float(errors.max()), np.finfo(float).max))
        if errors.max() > 1:
            arm = int(errors.argmax())
            detail = (
                f"arm {arm + 1} scores {scores[arm] * script.scale:.10g}, "
                f"and the nearest reading of Algorithm 2 gives {expected[arm] * script.scale:.10g}"
            )
            cause = partial(_cause, candidate, script, instance, readings)
            read = f"scores(np.array({(arms * script.scale).tolist()}))"
            outcome.failures[SCORES] = Failure(t, detail, cause, read)
            return outcome
        readings = [reading for reading, fit in zip(readings, fits, strict=True) if fit[0].max() <= 1]
    outcome.readings = frozenset(reading.schedule for reading in readings)
    return outcome


def _ask(instance: Instance, script: Script, arms: Floats) -> Floats:
    scores = instance.call("scores", arms * script.scale)
    return instance.numbers("scores", scores, (len(arms),)) / script.scale


def _cause(candidate: Candidate, script: Script, instance: Instance, readings: list[Reading]) -> str | None:
    """The bonus is even in the arm and the estimate is odd, so scoring x and −x separates them."""
    assert script.rewards is not None
    t, exploration = instance.rounds, script.settings["exploration"]
    moment = script.rewards[:t] @ script.rows[:t]
    close = partial(np.allclose, rtol=10 * candidate.tolerance, atol=candidate.tolerance)
    causes = []
    for reading in readings:
        values, vectors = np.linalg.eigh(reading.gram)
        plus, minus = _ask(instance, script, vectors.T), _ask(instance, script, -vectors.T)
        bonuses, means = (plus + minus) / 2, (plus - minus) / 2
        right_means, widths = reading.predict(vectors.T, moment)
        implied = (exploration / bonuses) ** 2  # the eigenvalues of the implementation's V̂, rising
        if close(bonuses, exploration * widths):
            if close(means, right_means):
                return "the scores are right for some arms and calls only: look for a cache or a special case"
            return _estimate_cause(means, right_means)
        if t == 0:
            return _first_bonus_cause(float(bonuses[0]), exploration, script.settings["reg"])
        if close(implied - implied[0], values - values[0]) and reading.alpha > script.settings["reg"] * 1.001:
            share = (implied[0] - values[0] - script.settings["reg"]) / (
                reading.alpha - script.settings["reg"]
            )
            causes.append((0, _compensation_cause(share)))
        elif close(implied[0], reading.alpha + values[0]):
            causes.append((2, "α is right and ZᵀZ is not: look at the shrink, and at the update of H"))
    if t and _ignores_last_row(candidate, script.prefix(t)):
        causes.append((1, "the newest row does not affect the widths: it is left in a buffer, or H is stale"))
    exact = script.rows[:t].T @ script.rows[:t] + script.settings["reg"] * np.eye(script.dim)
    if close(implied, 1 / (vectors * np.linalg.solve(exact, vectors)).sum(axis=0)):
        causes.append((1, "these are LinUCB's widths: a shrink is late, or never happens"))
    fallback = "the widths fit no schedule: look at when the sketch shrinks, and by which singular value"
    return min(causes, default=(0, fallback))[1]


def _ignores_last_row(candidate: Candidate, script: Script) -> bool:
    arms = np.r_[script.rows[-1:], -script.rows[-1:]]
    reads = (np.arange(len(script.reads)) >= len(script.rows) - 1).astype(np.int64)
    before, after = (_ask(one, script, arms).sum() for one in candidate.play(replace(script, reads=reads)))
    return bool(script.rows[-1].any() and abs(after - before) <= candidate.tolerance * abs(before))


def _first_bonus_cause(bonus: float, exploration: float, reg: float) -> str:
    guesses = {
        "the bonus lacks its square root: it should be β·√(xᵀV̂⁻¹x)": exploration / reg,
        "`exploration` is under the square root, and should be outside it": np.sqrt(exploration / reg),
        "`exploration` is ignored": 1 / np.sqrt(reg),
        "`reg` is ignored: α starts at 1": exploration,
        "V̂ stands where its inverse should": exploration * np.sqrt(reg),
    }
    for cause, value in guesses.items():
        if np.isclose(bonus, value, rtol=1e-5):
            return cause
    return f"before any data, the bonus is {times(bonus * np.sqrt(reg) / exploration)}"


def _estimate_cause(means: Floats, right: Floats) -> str:
    ratio = float(means @ right / (right @ right))
    if ratio > 0 and np.allclose(means, ratio * right, rtol=1e-4):
        return f"the widths are right, and the estimate θ̂ is {times(ratio)}"
    return "the widths are right and the estimate is not: θ̂ should be V̂⁻¹Σ y·x, over all rows so far"


def _compensation_cause(share: float) -> str:
    if abs(share) < 1e-4:
        return "α stays at `reg`: what a shrink subtracts is never added to it"
    return f"the compensation α − λ is {times(share)}"
