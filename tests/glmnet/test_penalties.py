"""The glmnet rows of the book's table of penalties, against glmnet itself. Needs R."""

import io
import subprocess

import numpy as np
import pytest

import ridgebook as rb

# Reads rows of (y, x), and prints the intercept and the coefficients.
FIT = """
given <- as.numeric(commandArgs(TRUE))
data <- as.matrix(read.table(file("stdin")))
fit <- glmnet::glmnet(
  data[, -1], data[, 1], alpha = given[1], lambda = given[2], standardize = FALSE, thresh = 1e-24
)
cat(sprintf("%.17g", as.numeric(coef(fit))))
"""


def glmnet(X, y, alpha, penalty):
    rows = io.StringIO()
    np.savetxt(rows, np.c_[y, X])
    command = ["Rscript", "-e", FIT, str(alpha), str(penalty)]
    printed = subprocess.check_output(command, input=rows.getvalue(), text=True)
    intercept, *coef = map(float, printed.split())
    return intercept, np.array(coef)


@pytest.fixture(params=[(15, 4, 30.0), (60, 8, 0.02), (12, 20, 3.0)], ids=str)
def problem(request):
    """Columns and a response whose means and scales are far from 0 and 1."""
    n, d, scale = request.param
    rng = np.random.default_rng(0)
    X = rng.normal(2, 1, (n, d)) * rng.uniform(0.3, 3, d)
    return X, scale * (X @ rng.normal(size=d) + rng.normal(5, 1, n))


@pytest.mark.parametrize("lam", [0.05, 4])
def test_its_ridge_penalty_is_ours_times_the_standard_deviation_of_y(problem, lam):
    X, y = problem
    intercept, coef = glmnet(X, y, 0, lam * y.std())
    ours = rb.ridge(X, y, lam, intercept=True)
    np.testing.assert_allclose([intercept, *coef], [ours.intercept, *ours.coef], rtol=1e-7)


def test_its_lasso_penalty_is_tau_over_2n(problem):
    X, y = problem
    tau = 0.4 * np.abs((y - y.mean()) @ X).max()  # a fifth of the τ that empties the model
    intercept, coef = glmnet(X, y, 1, tau / (2 * len(y)))
    pull, active = 2 * (y - intercept - X @ coef) @ X, coef != 0
    assert active.any()
    np.testing.assert_allclose(pull[active], tau * np.sign(coef[active]), rtol=1e-7)
    assert (np.abs(pull[~active]) <= tau).all()
