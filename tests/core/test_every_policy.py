"""The contract that every policy meets."""

import inspect
import re

import numpy as np
import pytest
import scipy.stats

from core.subjects import DIM, FORMS, POLICIES, assert_close, make_policy, play, snapshot, stream
from regretlab import policies
from regretlab.arms import BlockArms


@pytest.fixture(params=POLICIES)
def name(request):
    return request.param


@pytest.fixture
def policy(name):
    played = make_policy(name)
    play(played, 5)
    return played


def test_no_policy_is_left_out_of_these_tests():
    exported = {getattr(policies, name) for name in policies.__all__} - {policies.Policy}
    assert exported <= {kind for kind, _ in POLICIES.values()}


def test_a_seed_fixes_the_run_and_global_state_is_untouched(name):
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    first = play(make_policy(name, seed=3), 20)
    assert np.array_equal(np.random.get_state()[1], before)  # noqa: NPY002
    np.random.random(1000)  # noqa: NPY002
    assert play(make_policy(name, seed=3), 20) == first
    assert play(make_policy(name, seed=np.random.default_rng(3)), 20) == first


def test_the_number_of_arms_may_change(policy):
    for count in (1, 7, 2):
        arms = stream(count)[0]
        assert policy.scores(arms).shape == (count,)
        assert type(policy.select(arms)) is int
        assert 0 <= policy.select(arms) < count


def test_it_works_in_one_dimension(name):
    assert set(play(make_policy(name, dim=1), 12)) <= {0, 1, 2, 3}


def test_with_a_seed_equal_arms_are_played_equally_often(name):
    policy, arms = make_policy(name), np.tile(stream(1)[0], (3, 1))
    counts = np.bincount([policy.select(arms) for _ in range(150)], minlength=3)
    assert scipy.stats.chisquare(counts).pvalue > 1e-6


@pytest.mark.parametrize("form", FORMS)
def test_any_container_gives_the_result_of_float64(name, form):
    rng = np.random.default_rng(1)
    rows, arms = rng.integers(0, 256, (2, 9, DIM)) * (rng.random((2, 9, DIM)) < 0.6).astype(float)
    rewards = rng.integers(2, size=9)
    plain, other = make_policy(name), make_policy(name)
    plain.update(rows, rewards.astype(float))
    other.update(FORMS[form](rows), rewards.astype(bool))
    assert_close(other.scores(FORMS[form](arms)), plain.scores(arms), slack=1e5)


def test_block_arms_give_the_result_of_their_dense_form(name):
    arms = BlockArms([0.5, -1.0], 3)
    one, other = make_policy(name), make_policy(name)
    assert play(one, 4) == play(other, 4)
    assert_close(one.scores(arms), other.scores(arms.toarray()))


def test_the_callers_arrays_are_neither_changed_nor_kept(policy):
    rows, rewards = stream(9)
    policy.update(rows[:8], rewards[:8])
    policy.update(rows[8], rewards[8:])
    policy.select(rows)
    assert np.array_equal(rows, stream(9)[0])
    assert np.array_equal(rewards, stream(9)[1])
    before = snapshot(policy)
    rows[:] = rewards[:] = 7
    assert snapshot(policy) == before


def test_the_batching_does_not_matter(name):
    rows, rewards = stream(45)
    scores = []
    for step in (1, 7, 45):
        policy = make_policy(name)
        for start in range(0, 45, step):
            policy.update(rows[start : start + step], rewards[start : start + step])
        assert policy.round == 46
        scores.append(policy.scores(rows))
    assert_close(scores[1], scores[0])
    assert_close(scores[2], scores[0])


def test_an_empty_batch_changes_nothing(policy):
    before = snapshot(policy)
    policy.update([], [])
    policy.update(np.empty((0, DIM)), np.empty(0))
    assert snapshot(policy) == before


def test_repeated_and_zero_rows_leave_the_scores_finite(name):
    policy, rows = make_policy(name), np.tile(stream(1)[0], (500, 1))
    policy.update(np.zeros((9, DIM)), np.ones(9))
    policy.update(rows, np.ones(500))
    assert np.isfinite(policy.scores(np.vstack([stream(3)[0], np.zeros(DIM)]))).all()


def spoilt(value):
    rows = stream(20)[0]
    rows[19, 2] = value
    return rows


BAD_CALLS = [
    ("update", (spoilt(np.nan), np.ones(20)), ValueError, "NaN at row 19, column 2"),
    ("update", (spoilt(-np.inf), np.ones(20)), ValueError, "infinity at row 19, column 2"),
    ("update", (FORMS["coo"](spoilt(np.nan)), np.ones(20)), ValueError, "NaN at row 19, column 2"),
    ("update", (spoilt(1e160), np.ones(20)), ValueError, "overflow"),
    ("update", (spoilt(0), [1] * 19 + [np.nan]), ValueError, "reward .* NaN at row 19"),
    ("update", (np.ones(DIM), np.inf), ValueError, "reward .* infinity"),
    ("update", (np.ones(DIM), None), ValueError, "reward"),
    ("update", (np.ones(DIM + 1), 1.0), ValueError, "7 columns where dim is 6"),
    ("update", (spoilt(0), np.ones(19)), ValueError, "20 rows but 19 rewards"),
    ("update", (spoilt(0), 1.0), ValueError, "20 rows but 1 reward"),
    ("update", (spoilt(0), np.ones((4, 5))), ValueError, "reward .* shape"),
    ("update", (np.ones((1, 1, DIM)), 1.0), ValueError, "shape"),
    ("update", ([[1] * DIM, [1]], [1, 1]), ValueError, "ragged"),
    ("update", (np.ma.masked_equal(np.arange(DIM), 2), 1.0), ValueError, "masked"),
    ("update", (["1"] * DIM, 1.0), TypeError, "real numbers"),
    ("update", (np.ones(DIM) * 1j, 1.0), TypeError, "real numbers"),
    ("select", (spoilt(np.nan),), ValueError, "arms .* NaN at row 19, column 2"),
    ("select", (np.empty((0, DIM)),), ValueError, "no arms"),
    ("select", ([],), ValueError, "no arms"),
    ("select", (np.ones(DIM),), ValueError, "matrix of shape"),
    ("scores", (np.ones((3, DIM - 1)),), ValueError, "5 columns where dim is 6"),
    ("scores", (BlockArms([1.0], 2),), ValueError, "2 columns where dim is 6"),
]


def test_a_bad_call_names_its_cause_and_changes_nothing(policy):
    before = snapshot(policy)
    for method, arguments, error, message in BAD_CALLS:
        with pytest.raises(error, match=message):
            getattr(policy, method)(*arguments)
        assert snapshot(policy) == before


BAD_SETTINGS = {
    "dim": (0, 2.5, "3", True, 10**12),
    "size": (0, -1, 2.5, None),
    "reg": (0, -1.0, np.nan, np.inf, "1"),
    "seed": (-1, 0.5, "a"),
    "exploration": (-0.1, np.nan, "much"),
    "scale": (-1.0,),
    "epsilon": (-0.1, 1.1),
    "schedule": ("sometimes", None),
    "blocks": (0, 4),
    "step_size": (-0.1, 0),
    "inverse_temperature": (-1.0,),
    "steps": (-1, 1.5),
}


def test_a_bad_setting_is_refused_by_name_when_the_policy_is_made(name):
    for setting in BAD_SETTINGS.keys() & inspect.signature(POLICIES[name][0]).parameters.keys():
        for value in BAD_SETTINGS[setting]:
            with pytest.raises((ValueError, TypeError), match=setting):
                make_policy(name, **{setting: value})


def test_without_a_seed_the_first_of_equal_scores_is_played(name, monkeypatch):
    never_explores = {"epsilon": 0, "opening": 0}
    settings = inspect.signature(POLICIES[name][0]).parameters
    policy = make_policy(name, seed=None, **{k: v for k, v in never_explores.items() if k in settings})
    policy.update(*stream(5))
    monkeypatch.setattr(policy, "_scores", lambda _: np.array([0.0, 1.0, 1.0, 1.0]))
    assert {policy.select(stream(4)[0]) for _ in range(20)} == {1}


@pytest.mark.parametrize("scale", [1e150, 1e-150])
def test_extreme_rows_give_finite_scores_or_an_error_that_says_why(name, scale):
    policy, (rows, rewards) = make_policy(name), stream(9)
    try:
        policy.update(rows * scale, rewards)
        outcome = "finite" if np.isfinite(policy.scores(rows * scale)).all() else "a bad number"
    except ValueError as error:
        outcome = str(error)
    assert re.search("^finite$|float|overflow|diverged", outcome)
