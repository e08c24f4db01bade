"""Measure `regretcheck audit` on MNIST: its time, its accuracy, and its memory as the rows grow tenfold.

Usage: python benchmarks/audit.py DATA/mnist/train-images-idx3-ubyte.gz
"""

import gzip
import json
import os
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SIZE = 50


def audit(path: Path) -> tuple[dict[str, Any], float, float, float]:
    """The command's JSON, its wall and CPU seconds, and its peak memory in MiB."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "regretcheck", "audit", str(path), "--size", str(SIZE), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def images(path: Path) -> Iterator[bytes]:
    with gzip.open(path) as file:
        file.read(16)
        yield from iter(lambda: file.read(784), b"")


def literal_run(path: Path) -> tuple[float, float]:
    """‖V̂ − V‖₂ and Δ from Algorithm 1 as printed, with a full SVD, sharing no code with the project."""
    import numpy as np  # only now: a child's peak memory starts at its parent's

    rows = np.frombuffer(b"".join(images(path)), np.uint8).reshape(-1, 784).astype(float)
    sketch, shrinkage = np.zeros((SIZE, 784)), 0.0
    for row in rows:
        sketch = np.vstack([sketch, row])
        if len(sketch) == 2 * SIZE:
            _, singular, directions = np.linalg.svd(sketch, full_matrices=False)
            delta = singular[SIZE - 1] ** 2
            sketch = (np.sqrt(np.maximum(singular**2 - delta, 0))[:, None] * directions)[: SIZE - 1]
            shrinkage += delta
    difference = sketch.T @ sketch + shrinkage * np.eye(784) - rows.T @ rows
    return float(np.linalg.norm(difference, 2)), shrinkage


def main(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        tenfold = Path(folder) / "tenfold.idx"
        with tenfold.open("wb") as file:
            file.write(struct.pack(">4I", 2051, 10 * sum(1 for _ in images(path)), 28, 28))
            for _ in range(10):
                file.writelines(images(path))
        runs = [audit(path), audit(tenfold)]
    for output, wall, cpu, peak in runs:
        print(f"{output['rows']:>9,} rows: {wall:.1f} s, {cpu:.1f} CPU s, peak {peak:.0f} MiB")
    print(f"memory ratio: {runs[1][3] / runs[0][3]:.3f}")
    for name, literal in zip(("error", "shrinkage"), literal_run(path), strict=True):
        ours = runs[0][0][name]
        print(
            f"{name}: {ours:.12g}, literal {literal:.12g}, relative difference {abs(ours / literal - 1):.1e}"
        )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
