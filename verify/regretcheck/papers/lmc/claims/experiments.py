"""The findings of section 5, and the last sentence of Remark 4.4."""

from functools import partial

from regretcheck import claim
from regretcheck.papers.lmc.experiments import rules

finding = partial(claim, note="experiments")

_LEVEL = " Being level with a rival within 5 % refutes it."
_IN_BATCHES = " The networks train on batches of 32; the paper gives no size."

linear_fixed = finding(
    "lmc.exp-linear-fixed",
    "Figure 1(a)",
    "On the linear problem with fixed arms, tuned LMC-TS has less regret than tuned LinUCB, LinTS and "
    "ε-greedy." + _LEVEL,
    name="least regret on fixed arms",
    expected="refuted",
    defect="reading",
    why="Over 10,000 runs, LMC-TS is a little behind LinUCB, and level with LinTS.",
)(rules.first_on_fixed_arms)

linear = finding(
    "lmc.exp-linear",
    "Figure 1(b)",
    "On the linear problem with changing arms, tuned LMC-TS has less regret than tuned LinUCB, LinTS and "
    "ε-greedy." + _LEVEL,
    name="least regret on changing arms",
    expected="refuted",
    defect="reading",
    why="Over 1,000 runs, LMC-TS is level with all three rivals: any lead is under 5 %.",
)(rules.first_on_changing_arms)

logistic = finding(
    "lmc.exp-logistic",
    "Figure 1(c)",
    "On the logistic problem, tuned LMC-TS has less regret than tuned UCB-GLM, GLM-TSL, SGD-TS and ε-greedy."
    + _LEVEL,
    name="least regret on logistic rewards",
    expected="undecided",
)(rules.first_on_logistic)

quadratic = finding(
    "lmc.exp-quadratic",
    "Figure 1(d)",
    "On the quadratic problem, LMC-TS has the least regret, and Neural-LinUCB and the linear methods have"
    " more than the other neural methods." + _LEVEL + _IN_BATCHES,
    name="the order on quadratic rewards",
    expected="refuted",
    defect="reading",
    why="Tuned to explore enough, Neural-LinUCB is second, ahead of NeuralUCB and neural ε-greedy.",
)(rules.quadratic_order)

quadratic_lead = finding(
    "lmc.exp-quadratic.lead",
    "Figure 1(d)",
    "On the quadratic problem, LMC-TS has less regret than each of its six rivals, whatever their own order."
    + _LEVEL
    + _IN_BATCHES,
    name="the lead on quadratic rewards",
    expected="holds",
)(rules.first_on_quadratic)

uci = finding(
    "lmc.exp-uci",
    "Figure 2",
    "On Shuttle, MAGIC, Mushroom and Covertype, LMC-TS has the least regret and the linear methods the most."
    + _LEVEL
    + _IN_BATCHES,
    name="least regret on four data sets",
    expected="refuted",
    defect="reading",
    why="LMC-TS is behind NeuralTS on Shuttle and NeuralUCB on Mushroom, and level on MAGIC.",
)(rules.first_and_linear_last)

cifar = finding(
    "lmc.exp-cifar",
    "Figure 3",
    "On CIFAR-10, LMC-TS ends with less regret than the four neural baselines, and its regret is "
    "sublinear (read as: less in the second half than in the first).",
    name="least regret on CIFAR-10",
    expected="undecided",
)(rules.first_and_slowing)

few_steps = finding(
    "lmc.exp-few-steps",
    "Remark 4.4",
    "A few steps a round are enough in practice (read as: on the linear problem with changing arms, "
    "$K=10$ gives under 1.25 times the regret of $K=100$).",
    name="a few steps are enough",
    expected="holds",
)(rules.few_steps_suffice)

table_2 = finding(
    "lmc.table-2",
    "Table 2",
    "LMC-TS plays 1,000 rounds of CIFAR-10 in less time than NeuralTS.",
    name="faster than NeuralTS",
    expected="undecided",
)(rules.faster)
