"""Many linear chains as one array."""

from pathlib import Path

import numpy as np
import pytest

from core.subjects import assert_close, snapshot
from langevin.laws import is_standard_normal, one_round_law, whiten
from regretlab import LMCTS, load, save
from regretlab.langevin import DivergenceError, LMCTSEnsemble
from regretlab.schedules import DecayingStep


def data(count, rounds=6):
    rng = np.random.default_rng(0)
    return rng.normal(size=(rounds, count, 3)), rng.normal(size=(rounds, count))


def fed(count=4, **settings):
    ensemble = LMCTSEnsemble(count, 3, 0.5, **settings, seed=0)
    for rows, rewards in zip(*data(count), strict=True):
        ensemble.update(rows, rewards)
    return ensemble


@pytest.mark.parametrize(
    ("step_size", "steps"), [(None, 9), (DecayingStep(0.01), 100), (0.03, 1), (1e-4, 4100)]
)
def test_without_noise_each_run_is_lmcts_on_its_own_data(step_size, steps):
    ensemble, (rows, rewards) = fed(step_size=step_size, inverse_temperature=1e60, steps=steps), data(4)
    runs = [LMCTS(3, 0.5, step_size, 1e60, steps) for _ in range(4)]
    for index, run in enumerate(runs):
        run.update(rows[:, index], rewards[:, index])
    for _ in range(2):
        assert_close(ensemble.sample(), [run.sample() for run in runs], slack=1000)
    assert ensemble.select(rows[0]).tolist() == [run.select(rows[0]) for run in runs]
    own = rows.swapaxes(0, 1)
    assert ensemble.select(own).tolist() == [run.select(arms) for run, arms in zip(runs, own, strict=True)]


@pytest.mark.parametrize("step_size", [None, 0.002])
def test_the_runs_are_independent_draws_from_the_exact_law(step_size):
    ensemble, (rows, rewards) = LMCTSEnsemble(8000, 3, 0.5, step_size, 2.0, 30, seed=0), data(2)
    for pair, reward in zip(rows, rewards, strict=True):
        ensemble.update(np.tile(pair, (4000, 1)), np.tile(reward, 4000))
    draws, white = ensemble.sample(), []
    for kind in range(2):
        gram = rows[:, kind].T @ rows[:, kind] + 0.5 * np.eye(3)
        step = step_size or 0.25 / np.linalg.eigvalsh(gram)[-1]
        law = one_round_law(np.zeros(3), gram, rewards[:, kind] @ rows[:, kind], step, 2.0, 30)
        white.append(whiten(draws[kind::2], *law))
    assert is_standard_normal(np.hstack(white))


def test_a_bad_call_names_its_cause_and_changes_nothing():
    ensemble = fed(step_size=0.5)
    before = snapshot(ensemble)
    for call, error, message in [
        (ensemble.sample, DivergenceError, "stability limit"),
        (lambda: ensemble.update(np.ones((3, 3)), np.ones(3)), ValueError, "each of the 4 runs"),
        (lambda: ensemble.update(np.ones((4, 3)), [0, 0, 0, np.nan]), ValueError, "NaN at row 3"),
        (lambda: ensemble.select(np.ones((2, 5, 3))), ValueError, "each of the 4 runs"),
        (lambda: ensemble.select(np.ones((4, 0, 3))), ValueError, "no arms"),
        (lambda: ensemble.select(np.ones((4, 5, 2))), ValueError, "wrong width"),
        (lambda: ensemble.select(np.full((5, 3), np.inf)), ValueError, "infinity"),
    ]:
        with pytest.raises(error, match=message):
            call()
        assert snapshot(ensemble) == before


def test_it_is_saved_bit_for_bit_and_the_committed_sample_opens(tmp_path):
    ensemble = fed(step_size=DecayingStep(0.01))
    save(ensemble, tmp_path / "state")
    expected = ensemble.sample()
    assert np.array_equal(load(tmp_path / "state").sample(), expected)
    assert load(Path(__file__).parents[1] / "samples/saved/lmcts-ensemble.npz").round == ensemble.round
