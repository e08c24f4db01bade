"""The confidence ellipsoid of appendix B: equations (5) and (7) to (14)."""

import math

from regretcheck.arithmetic import Array, Number, exp, log, log1p, log_gamma, norm, number, sqrt, upper_gamma
from regretcheck.claims.scfd import SCHEDULES
from regretcheck.claims.scfd.bandit import BANDIT, BanditRound, forced_case, radius_rounding
from regretcheck.claims.scfd.determinants import FALSE_IF_DOUBLED
from regretcheck.claims.scfd.live_runs import coverage
from regretcheck.claims.scfd.sketch import WIPED_OUT
from regretcheck.claims.scfd.sketch_round import conditioning, magnitude
from regretcheck.engine import (
    Equal,
    Finding,
    Inputs,
    Option,
    Scalar,
    Statement,
    Trial,
    Whole,
    claim,
    formula,
    inequality,
    procedure,
)

# θ* lies along the one axis that no row has touched.
UNSEEN_AXIS = [forced_case(case["rows"], [0.0, 0.0, 1.0]) for case in WIPED_OUT]
_LOUDER_NOISE = "the noise is three times the declared R"


def squared(vector: Array, matrix: Array) -> Number:
    value: Number = vector @ matrix @ vector
    return value


def _squared_rounding(run: BanditRound) -> Number:
    return radius_rounding(run) * (run.radius + run.distance)


TWO_POINT_NOISE = formula(
    "two-point noise",
    low=Scalar(-3, 3, "real"),
    high=Scalar(-3, 3, "real"),
    chance=Scalar(0.01, 0.99, "between 0 and 1"),
    level=Scalar(0.5, 5),
)


@claim(
    "scfd.noise-centred",
    "Section 2.2",
    r"$R$-sub-Gaussian noise has mean 0. Checked in the contrapositive: at $s=\mu/R^2$, noise of mean $\mu$ "
    r"has $\ln\mathbb{E}e^{s\eta}\ge\mu^2/R^2$, twice what the definition allows.",
    note="confidence-set",
)
@inequality(
    TWO_POINT_NOISE,
    scale=lambda _: 40,
    sabotage=0.98,
    tight=[{"low": 1, "high": 1, "chance": 0.5, "level": 1}],
)
def noise_centred(case: Inputs) -> Statement:
    mean = case.chance * case.high + (1 - case.chance) * case.low
    slope = mean / case.level**2
    return slope * mean, log(case.chance * exp(slope * case.high) + (1 - case.chance) * exp(slope * case.low))


@inequality(BANDIT, scale=lambda run: magnitude(run.played), sabotage="half the compensation")
def deficit_is_bounded(run: BanditRound) -> Statement:
    values = run.eigenvalues(-run.deficit)
    return [(values[0], run.alpha), (run.reg, values[-1])]


@claim(
    "scfd.eq-7",
    "Equation (7)",
    r"$\hat\theta-\theta_*=\hat V^{-1}(X^\top\eta+D\theta_*)$, where $D=X^\top X-\hat V$ has "
    r"$-\alpha I\preceq D\preceq-\lambda I$.",
    note="confidence-set",
    uses=["scfd.lemma-2"],
    also=[deficit_is_bounded],
)
@inequality(BANDIT, scale=lambda run: radius_rounding(run) / sqrt(run.reg), sabotage=0.98)
def eq_7(run: BanditRound) -> Statement:
    return Equal(run.theta_hat - run.theta, run.inverse @ (run.noise_sum + run.deficit @ run.theta))


@claim(
    "scfd.eq-8",
    "Equation (8)",
    r"$|p^\top\hat V^{-1}D\theta_*|\le\|D\|_2\|p\|_{\hat V^{-1}}\|\theta_*\|_{\hat V^{-1}}$ for every $p$. "
    r"Checked, squared, at $p=D\theta_*$.",
    note="confidence-set",
    expected="refuted",
    defect="false",
)
@inequality(BANDIT, scale=_squared_rounding)
def eq_8(run: BanditRound) -> Statement:
    largest = run.eigenvalues(-run.deficit)[0]
    return squared(run.deficit @ run.theta, run.inverse), largest**2 * squared(run.theta, run.inverse)


@claim(
    "scfd.eq-8.corrected",
    "Equation (8)",
    r"$\|D\theta_*\|_{\hat V^{-1}}\le\sqrt\alpha\,\|\theta_*\|_2$.",
    note="confidence-set",
    uses=["scfd.eq-7"],
)
@inequality(BANDIT, scale=radius_rounding, sabotage=0.98, tight=UNSEEN_AXIS)
def eq_8_corrected(run: BanditRound) -> Statement:
    return norm(run.deficit @ run.theta, run.inverse), sqrt(run.alpha) * run.theta_norm


@claim(
    "scfd.eq-9-12",
    "Equations (9) to (12)",
    r"For $e=\hat\theta-\theta_*$ and $p=\hat Ve$: $p^\top e=\|p\|_{\hat V^{-1}}^2=\|e\|_{\hat V}^2$, and "
    r"$\|\hat V^{-1}p\|_V=\|e\|_V\le\|e\|_{\hat V}$.",
    note="confidence-set",
    uses=["scfd.lemma-4.corrected"],
)
@inequality(BANDIT, scale=_squared_rounding, sabotage="half the compensation")
def eq_9_12(run: BanditRound) -> Statement:
    error = run.theta_hat - run.theta
    p = run.estimate @ error
    return [
        Equal(squared(p, run.inverse), p @ error),
        Equal(squared(run.inverse @ p, run.exact), squared(error, run.exact)),
        (squared(error, run.exact), p @ error),
    ]


@claim(
    "scfd.eq-13",
    "Equation (13), from Abbasi-Yadkori, Pál and Szepesvári",
    r"With probability $1-\delta$, for all $t$: "
    r"$\|X_t^\top\eta\|_{V_t^{-1}}^2\le R^2(2\ln(1/\delta)+\ln\det(V_t/\lambda))$.",
    note="confidence-set",
)
@procedure(sabotage=_LOUDER_NOISE)
def eq_13(trial: Trial) -> Finding:
    return coverage(trial, "noise", "noise radius", "The noise term passed its bound")


@claim(
    "scfd.theta-norm",
    "After equation (14)",
    r"$\theta_*^\top\hat V^{-1}\theta_*\le\|\theta_*\|_2^2/\alpha$.",
    note="confidence-set",
)
@inequality(
    BANDIT, scale=lambda run: conditioning(run.played) * run.theta_norm**2, sabotage=0.98, tight=UNSEEN_AXIS
)
def theta_norm(run: BanditRound) -> Statement:
    return run.alpha * squared(run.theta, run.inverse), squared(run.theta, run.identity)


@claim(
    "scfd.eq-14",
    "Equation (14), last line",
    r"On the event of (13), $\|\hat\theta-\theta_*\|_{\hat V}\le "
    r"R\sqrt{2\ln(1/\delta)+\ln\det(V/\lambda)}+S\sqrt\alpha$.",
    note="confidence-set",
    defect="gap",
    uses=["scfd.eq-7", "scfd.eq-8", "scfd.eq-9-12", "scfd.eq-13", "scfd.theta-norm"],
)
@inequality(BANDIT, scale=radius_rounding, sabotage=0.98, tight=UNSEEN_AXIS)
def eq_14(run: BanditRound) -> Statement:
    return (run.distance, run.radius_for(run.exact_log_volume)) if run.noise_is_tame else None


def _unshrunk(case: Inputs) -> tuple[int, int]:
    """The most independent rows that the sketch holds exactly, and the round in which it has them."""
    if case.schedule == "every_round":
        return case.size - 1, case.size - 1
    return 2 * case.size - 1, 2 * case.size - (case.schedule == "empty")


ORTHONORMAL_ROWS = formula(
    "orthonormal rows with Gaussian noise",
    size=Whole(2, 200, limit=10**6),
    reg=Scalar(0.1, 10),
    delta=Scalar(1e-3, 0.5, "between 0 and 1"),
    schedule=Option(SCHEDULES),
)
BOUNDED_REWARDS = formula(
    "rewards between 0 and 1",
    size=Whole(2, 20_000, limit=10**6),
    share=Scalar(0.3, 0.9, "between 0 and 1"),
    reg=Scalar(0.1, 10),
    rate=Scalar(0.05, 0.5),
    schedule=Option(SCHEDULES),
)


@inequality(BOUNDED_REWARDS)
def missed_with_bounded_rewards(case: Inputs) -> Statement:
    """Rows e₀/4 + e_i and θ* = 2e₀; noise ±1/2 with chance 1/6 each; ln(1/δ) is rate·m.

    Compares ln P(exactly share·m draws of each sign) with ln δ, where that many put θ* outside the set.
    """
    (rows, t), size = _unshrunk(case), case.size
    each, log_inverse_delta = math.floor(case.share * size), case.rate * size
    spread = 2 * log_inverse_delta + size * log1p(t * number(17) / 16 / (size * case.reg))
    if 2 * each > rows or not sqrt(each / (2 + 2 * case.reg)) > sqrt(spread / 12) + 2 * sqrt(case.reg):
        return None
    ways = log_gamma(rows + 1) - 2 * log_gamma(each + 1) - log_gamma(rows - 2 * each + 1)
    return ways - 2 * each * log(6) + (rows - 2 * each) * (log(2) - log(3)), -log_inverse_delta


@procedure(sabotage=_LOUDER_NOISE)
def printed_coverage(trial: Trial) -> Finding:
    return coverage(trial, "distance", "printed radius", "At m = 2, θ* left the printed ellipsoid")


@claim(
    "scfd.confidence-set",
    "Equation (5)",
    r"With probability $1-\delta$, $\|\hat\theta_t-\theta_*\|_{\hat V_t}\le\beta_t$, where $\beta_t="
    r"R\sqrt{2\ln(1/\delta)+m\ln(1+tL^2/(m\lambda))+d\ln(1+\Delta_t/\lambda)}+S\sqrt{\alpha_t}$.",
    note="confidence-set",
    expected=FALSE_IF_DOUBLED,
    defect="false",
    uses=["scfd.eq-14", "scfd.eq-15"],
    also=[missed_with_bounded_rewards, printed_coverage],
)
@inequality(ORTHONORMAL_ROWS, sabotage=0.01)
def confidence_set(case: Inputs) -> Statement:
    """With θ* = 0 and R = 1 the squared distance is χ²/(1 + λ), so the chance of a miss is a closed form."""
    rows, t = _unshrunk(case)
    square = case.size * log1p(t / (case.size * case.reg)) - 2 * log(case.delta)
    return upper_gamma(number(rows) / 2, (1 + case.reg) * square / 2), case.delta


@procedure(sabotage=_LOUDER_NOISE)
def corrected_coverage(trial: Trial) -> Finding:
    return coverage(trial, "distance", "radius", "θ* left the ellipsoid")


@claim(
    "scfd.confidence-set.corrected",
    "Equation (5)",
    r"With probability $1-\delta$, for all $t$ at once, $\|\hat\theta_t-\theta_*\|_{\hat V_t}\le b_t$, where "
    r"$b_t=R\sqrt{2\ln(1/\delta)+\ln\det(\hat V_t/\lambda)}+S\sqrt{\alpha_t}$ never decreases.",
    note="confidence-set",
    uses=["scfd.eq-7", "scfd.eq-8.corrected", "scfd.eq-13", "scfd.lemma-4.corrected"],
    also=[corrected_coverage],
)
@inequality(BANDIT, scale=radius_rounding, sabotage=0.98, tight=UNSEEN_AXIS)
def confidence_set_corrected(run: BanditRound) -> Statement:
    return [(run.distance, run.radius), (run.previous.radius, run.radius)] if run.noise_is_tame else None
