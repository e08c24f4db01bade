"""Each attribute that the manual offers a conjecture has the same value in floats and in a certificate."""

import re
from pathlib import Path

import numpy as np
import pytest

from regretcheck import conjecture
from regretcheck.arithmetic import approximate, certifying

MANUAL = (Path(__file__).parents[2] / "docs" / "fuzz.md").read_text(encoding="utf-8")
ROWS = [[0.5, 0.1, 0.0], [0.2, 0.7, 0.1], [0.1, 0.0, 0.9]]
SKETCH = {"size": 2, "reg": 1.0, "schedule": "paper"}
BANDIT = {"theta": [0.1, 0.2, 0.3], "noise_level": 0.1, "delta": 0.05, "noise": [1, 0, -1]}
CHAIN = {"reg": 1.0, "inverse_temperature": 2.0, "step": 0.25, "skipped": 0, "rewards": [1, 0, -1]}
CASES = {
    "sketch": {**SKETCH, "rows": ROWS},
    "bandit": {**SKETCH, **BANDIT, "arms": [ROWS] * 3},
    "chain": {**CHAIN, "rows": ROWS, "noise": [ROWS] * 3},
}


def documented(on):
    table = MANUAL.partition(f'**`on="{on}"`**')[2].partition("|---|---|\n")[2].partition("\n\n")[0]
    return [name for line in table.splitlines() for name in re.findall(r"`(\w+)", line.split("|")[1])]


def values(on, names, exact):
    *_, run = conjecture(on=on)(lambda run: None).subject.views(CASES[on], exact=exact)
    arguments = {"tail": 1, "width": run.row}
    found = {name: getattr(run, name) for name in names}
    called = {name: value(arguments[name]) if callable(value) else value for name, value in found.items()}
    return {name: np.vectorize(approximate)(value) for name, value in called.items()}


@pytest.mark.parametrize("on", CASES)
def test_floats_and_certified_numbers_agree(on):
    names = [
        "t",
        "dim",
        "reg",
        "identity",
        *documented(on),
        *(documented("sketch") if on == "bandit" else ()),
    ]
    assert len(names) > 15
    floats = values(on, names, exact=False)
    with certifying():
        certified = values(on, names, exact=True)
    for name in names:
        assert floats[name] == pytest.approx(certified[name], abs=1e-12), name
