"""What the package's names cost to import."""

import subprocess
import sys

import pytest

import regretlab

LOADED = """
import sys
from regretlab import SCFD
assert "scipy" not in sys.modules
from regretlab import *
assert not {"torch", "matplotlib", "sklearn", "scipy.stats", "regretcheck"} & set(sys.modules)
"""


def test_a_sketch_needs_numpy_alone_and_the_rest_only_scipy():
    assert subprocess.run([sys.executable, "-c", LOADED], check=False).returncode == 0


def test_the_lazy_names_behave_as_attributes():
    assert set(regretlab.__all__) <= set(dir(regretlab))
    assert regretlab.__getattr__("sketches").SCFD is regretlab.SCFD
    with pytest.raises(AttributeError, match="SCDF"):
        _ = regretlab.SCDF
