"""The statements of Chen, Luo, Zhang, Yu and Lian on SCFD and CBSCFD."""

from regretcheck.engine import Paper

SCHEDULES = ("paper", "empty", "every_round")

PAPER = Paper(
    key="scfd",
    name="SCFD and CBSCFD",
    title="Efficient and Robust High-Dimensional Linear Contextual Bandits",
    authors="Cheng Chen, Luo Luo, Weinan Zhang, Yong Yu and Yijiang Lian",
    chapters=(
        "error_bounds",
        "monotonicity",
        "conditioning",
        "variants",
        "algebra",
        "costs",
        "determinants",
        "potential",
        "confidence",
        "regret",
        "rates",
    ),
    schedules=SCHEDULES,
)
