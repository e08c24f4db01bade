"""A classification bandit of CIFAR-10's shape, with and without its block structure. The unit is a round."""

from collections.abc import Iterator

import numpy as np

from benchmarks.timing import Entry, Row, agreed
from benchmarks.workloads import gaussian_rows, relative_error
from regretlab import LinUCB
from regretlab.arms import BlockArms

CLASSES, FEATURES, SEEN = 10, 3072, 500


def rows() -> Iterator[Row]:
    images = gaussian_rows(SEEN + 1, FEATURES) / FEATURES**0.5
    blocked, plain = LinUCB(CLASSES * FEATURES, blocks=CLASSES), LinUCB(CLASSES * FEATURES)
    for index, image in enumerate(images[:SEEN]):
        for policy in blocked, plain:
            policy.update(BlockArms(image, CLASSES)[index % CLASSES], float(np.sign(image[0])))
    arms = BlockArms(images[SEEN], CLASSES)
    matrix = arms.toarray()
    error = relative_error(blocked.scores(arms), plain.scores(matrix))
    yield Row(
        f"LinUCB, a choice after {SEEN} rounds, d = {CLASSES * FEATURES:,} in {CLASSES} blocks",
        Entry("LinUCB in blocks", lambda: blocked.select(arms)),
        [Entry("our LinUCB on dense arms", lambda: plain.select(matrix))],
        None,
        agreed("relative error of the scores", error, 1e-12),
    )
