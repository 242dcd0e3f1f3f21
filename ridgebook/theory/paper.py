"""The bounds of the paper's Section 3."""

import math
from dataclasses import dataclass, replace

from ridgebook import _inputs
from ridgebook.display import Summary, Table, fmt
from ridgebook.population import Population, Quantities, require_population
from ridgebook.theory.bound import LARGEST, Bound
from ridgebook.theory.tails import (
    matrix_bernstein_bound,
    quadratic_form_bound,
    vector_bernstein_bound,
)


@dataclass(frozen=True, repr=False)
class Risk(Summary):
    """An expected excess risk, in two parts.

    Attributes
    ----------
    bias : float
        The part that remains without noise.
    variance : float
        The part due to noise.
    """

    bias: float
    variance: float

    @property
    def total(self) -> float:
        """Their sum."""
        return self.bias + self.variance

    def _summary(self) -> tuple[str, Table]:
        row = {"bias": self.bias, "variance": self.variance, "total": self.total}
        return "Expected excess risk", Table([row])


def fixed_design_risk(pop: Population, n: int, lam: float) -> Risk:
    """Proposition 1: the expected excess risk ε_rg + σ²d₂/n of ridge on a fixed design.

    The design has ``n`` rows and the second moments of ``pop``. The value is exact if the noise
    has one size, and an upper bound otherwise.
    """
    at = require_population(pop).at(lam)
    n = _inputs.count("n", n, most=math.inf)
    return Risk(at.eps_rg, float(pop.sigma.max()) ** 2 * at.d2 / n)


def theorem1(pop: Population, n: int, t: float) -> Bound:
    """Theorem 1: least squares on ``n`` random rows, failing with probability at most 3e^(−t).

    ``eps_bs`` is the first, tighter line of part 2, and ``total`` is (√ε_bs + √ε_vr)².

    Examples
    --------
    >>> from ridgebook import designs
    >>> bound = theorem1(designs.cube(), 1000, t=math.log(60))
    >>> bound.min_n, round(bound.failure_probability, 6)
    (172, 0.05)
    """
    at = require_population(pop).at(0)
    n, t = _inputs.count("n", n, most=math.inf), _inputs.number("t", t, below=LARGEST)
    bound = _design_terms("Theorem 1", 3, at, at.rho**2 * at.d1, n, t)
    if not bound.applies:
        return bound
    d, variance = pop.rank, float(pop.sigma.max()) ** 2
    return _with_noise(
        bound, quadratic_form_bound(d, d, 1, t, c=variance) / n / (1 - bound.delta_s)
    )


def theorem2(pop: Population, n: int, lam: float, t: float, *, rho: float | None = None) -> Bound:
    """Theorem 2: ridge on ``n`` random rows, failing with probability at most 4e^(−t).

    ``eps_bs`` is the first, tighter line of part 4, and ``total`` is (√ε_rg + √ε_bs + √ε_vr)².
    Condition 1 is used with its smallest valid constant, unless ``rho`` gives a larger one.

    Examples
    --------
    >>> from ridgebook import designs
    >>> theorem2(designs.fourier(), 500, lam=0.01, t=math.log(80))
    Theorem 2 does not apply: n = 500 is below its minimum of 516.
    """
    at = require_population(pop).at(lam)
    n, t = _inputs.count("n", n, most=math.inf), _inputs.number("t", t, below=LARGEST)
    rho = at.rho if rho is None else _inputs.number("rho", rho, below=LARGEST)
    if rho < at.rho * (1 - 1e-9):
        raise ValueError(f"rho = {rho:g} breaks Condition 1; it must be at least {at.rho:g}")
    reach = rho**2 * at.d1
    bound = _design_terms("Theorem 2", 4, at, reach, n, t)
    if not bound.applies:
        return replace(bound, delta_f=math.inf)

    spread, size = covariance_terms(at, reach)
    frobenius = vector_bernstein_bound(n * spread, size, t) / n
    norm = 1 / (1 - bound.delta_s)
    trace = (at.d2 + math.sqrt(at.d2) * frobenius) * norm**2
    eps_vr = quadratic_form_bound(trace, trace * norm, norm, t, c=float(pop.sigma.max()) ** 2) / n
    return _with_noise(replace(bound, delta_f=frobenius / math.sqrt(at.d1)), eps_vr)


def least_t(at: Quantities) -> float:
    """The theorems need t above this."""
    return max(0.0, 2.6 - math.log(max(at.d1, 1)))


def covariance_terms(at: Quantities, reach: float) -> tuple[float, float]:
    """Lemma 4's bounds on the mean square and the size of one row's term. ``reach`` is ρ²d₁."""
    spread = max(reach * at.d1 - at.d2, 0.0)  # zero for a single atom, up to rounding
    return spread, math.sqrt(reach**2 + at.d2)


def longest_pull(at: Quantities) -> float:
    """Lemma 5's bound on the length of one row's term."""
    return at.b * math.sqrt(at.d1) + math.sqrt(at.eps_rg)


def least_n(reach: float, d1: float, t: float) -> int:
    """The theorems need this many rows. ``reach`` is ρ²d₁."""
    return math.ceil(6 * reach * (math.log(max(d1, 1)) + t))


def design_errors(
    reach: float, d1: float, bias_moment: float, pull: float, n: int, t: float
) -> tuple[float, float]:
    """δ_s and ε_bs from :func:`least_n` rows on. ``pull`` is as in :func:`longest_pull`."""
    delta_s = matrix_bernstein_bound(reach, reach, n, 2 * (math.log(max(d1, 1)) + t))
    typical = vector_bernstein_bound(bias_moment / n, 0, t)
    extreme = vector_bernstein_bound(0, pull / n, t)
    return delta_s, 2 * (typical**2 + extreme**2) / (1 - delta_s) ** 2


def _design_terms(name: str, events: int, at: Quantities, reach: float, n: int, t: float) -> Bound:
    """What both theorems share: the hypotheses, δ_s, ε_rg and ε_bs. ``reach`` is ρ²d₁."""
    min_n = least_n(reach, at.d1, t)
    bound = Bound(name, min_n, events * math.exp(-t))
    if t <= least_t(at):
        return replace(bound, unmet=f"t = {fmt(t)} is not above {fmt(least_t(at))}")
    if n < min_n:
        return replace(bound, unmet=f"n = {fmt(n)} is below its minimum of {fmt(min_n)}")

    delta_s, eps_bs = design_errors(reach, at.d1, at.bias_moment, longest_pull(at), n, t)
    return replace(bound, delta_s=delta_s, eps_rg=at.eps_rg, eps_bs=eps_bs)


def _with_noise(bound: Bound, eps_vr: float) -> Bound:
    total = (math.sqrt(bound.eps_rg) + math.sqrt(bound.eps_bs) + math.sqrt(eps_vr)) ** 2
    return replace(bound, eps_vr=eps_vr, total=total)
