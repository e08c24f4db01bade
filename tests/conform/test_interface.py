"""What a user meets: the command, the pytest cases, and the messages for code of the wrong form."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from conform.gallery.sketches import CompensatesLess, Sketch
from regretcheck.conform import checks
from regretcheck.conform.examination import examine
from regretcheck.errors import InputError

EXAMPLE = Path(__file__).parents[2] / "examples" / "my_sketch.py"

MISBEHAVING = """\
import os, signal
import numpy as np

class Base:
    def __init__(self, dim, size):
        self.rows = np.zeros((0, dim))

    def update(self, x):
        print("chatter")
        if len(self.rows) == 2:
            self.misbehave()
        self.rows = np.vstack([self.rows, x])

class Hangs(Base):
    def misbehave(self):
        sum(range(10**18))

class Segfaults(Base):
    def misbehave(self):
        os.kill(os.getpid(), signal.SIGSEGV)

class Exits(Base):
    def misbehave(self):
        os._exit(0)
"""


def conform(*arguments):
    command = [Path(sys.executable).with_name("regretcheck"), "conform", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_example_passes():
    done = conform(f"{EXAMPLE}:Sketch", "--as", "scfd", "--json", "--seconds", "1000")
    output = json.loads(done.stdout)
    assert (done.returncode, output["format"]) == (0, 1)
    assert {result["id"]: result["verdict"] for result in output["results"]} == dict.fromkeys(
        ["conform.runs", "scfd.lemma-2", "scfd.theorem-1", "scfd.property-1"], "holds"
    )


def test_the_faulty_example_fails_with_property_stream_and_cause():
    done = conform(f"{EXAMPLE}:Overcompensated", "--as", "scfd", "--seconds", "1000")
    assert done.returncode == 1
    for words in ("Theorem 1", "it.update(np.array(", "the compensation is 1.01 times"):
        assert words in done.stdout


@pytest.mark.parametrize(
    ("name", "timeout", "words"),
    [
        ("Hangs", "4", ["hang: no answer in 4 s", "line 16: sum(range"]),
        ("Segfaults", "100", ["crash: the process was ended by a signal", "line 20"]),
        ("Exits", "100", ["crash: the process exited"]),
    ],
)
def test_a_hang_or_a_hard_crash_is_reported_as_such(tmp_path, name, timeout, words):
    (tmp_path / "bad.py").write_text(MISBEHAVING)
    done = conform(f"{tmp_path}/bad.py:{name}", "--as", "fd", "--json", "--timeout", timeout)
    runs, *others = json.loads(done.stdout)["results"]
    assert (done.returncode, runs["verdict"], runs["witness"]["round"]) == (1, "refuted", 3)
    assert all(phrase in runs["evidence"] for phrase in words)
    assert {result["verdict"] for result in others} == {"undecided"}


def test_a_file_that_does_not_load_exits_2_without_a_traceback(tmp_path):
    (tmp_path / "bad.py").write_text("x = 1\ny = x / 0\n")
    done = conform(f"{tmp_path}/bad.py:A", "--as", "fd")
    assert (done.returncode, done.stdout) == (2, "")
    assert "line 2: y = x / 0" in done.stderr
    assert "Traceback" not in done.stderr


class RowsAsMethod(Sketch):
    def rows(self):
        return self.z


class WantsReward(Sketch):
    def update(self, x, reward): ...


@pytest.mark.parametrize(
    ("factory", "kind", "message"),
    [
        (3, "fd", "expected a class or a factory"),
        (Sketch, "svd", "the kind must be one of"),
        (Sketch, "lmc", r"must take \(dim, reg, step_size, inverse_temperature, steps, seed\)"),
        (lambda dim, size: object(), "fd", "object has no `update`"),
        (RowsAsMethod, "fd", "not a method"),
        (WantsReward, "fd", r"`update` must take \(x\)"),
    ],
)
def test_the_wrong_kind_of_thing_is_bad_input(factory, kind, message):
    with pytest.raises(InputError, match=message):
        examine(factory, kind)


@pytest.mark.parametrize("kind", ["fd", "scfd", "cbscfd", "lmc"])
@pytest.mark.parametrize("value", [0.0, -1.0, 1e-320, 1e308, np.inf, "text", 1j])
def test_any_nonsense_fails_with_a_result_that_json_can_hold(kind, value):
    class Nonsense:
        def __init__(self, dim, *settings):
            self.rows, self.alpha = np.full((2, dim), value), value
            self.update, self.sample = lambda *data: None, lambda: self.rows[0]
            self.scores = lambda arms: np.full(len(arms), value)

    results = [result.to_json() for result in examine(Nonsense, kind, exit_first=True)]
    assert '"refuted"' in json.dumps(results, allow_nan=False)


def test_running_out_of_time_is_no_pass():
    assert {result.finding.verdict for result in examine(Sketch, "scfd", seconds=-1)} == {"undecided"}


def test_state_shared_between_objects_is_named():
    class SharesItsAlpha(Sketch):
        total = 0.0

        def compensation(self, squares, delta):
            SharesItsAlpha.total += delta
            return self.total - self.alpha

    results = examine(SharesItsAlpha, "scfd", exit_first=True)
    assert any("shared state" in result.finding.evidence for result in results)


def test_a_failing_pytest_case_explains_itself():
    cases = {check.__name__: check for check in checks(CompensatesLess, "scfd")}
    cases["conform.runs"]()
    with pytest.raises(AssertionError, match=r"(?s)Lemma 2.*0\.99 times.*it\.update"):
        cases["scfd.lemma-2"]()


@pytest.mark.parametrize("check", checks(Sketch, "fd"))
def test_as_a_user_would(check):
    check()
