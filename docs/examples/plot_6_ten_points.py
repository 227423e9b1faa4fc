"""
Ten points: where AIC fails
===========================

Which degree suits ten noisy points of a sine? AIC assumes many more points than
parameters, and ten points show what happens otherwise. That is why the estimator's
default is not plain AIC, which you get with ``criterion="aic"``. The seed is one of
those that show every effect at once.
"""

# sphinx_gallery_thumbnail_number = 3
import matplotlib.pyplot as plt
import numpy as np

from skmodelsel import CriterionDisplay, PolynomialAICRegressor, PolynomialFitDisplay
from skmodelsel.datasets import make_noisy_sine

X, y = make_noisy_sine(random_state=28)

# %%
# AIC falls without bound
# -----------------------
# Degree nine passes through all ten points. Its RSS is zero but for rounding, so its
# AIC is minus infinity but for rounding. It is never a candidate, so NumPy fits it.
by_aic = PolynomialAICRegressor("aic", min_degree=1).fit(X, y)
rss = np.sum((np.polynomial.Polynomial.fit(X[:, 0], y, 9)(X[:, 0]) - y) ** 2)
aic_of_nine = 10 * np.log(2 * np.pi * rss / 10) + 10 + 2 * 11

ax = CriterionDisplay.from_estimator(by_aic).ax_
ax.plot([8, 9], [by_aic.results_["aic"][-1], aic_of_nine], ":x", label="interpolation")
ax.set_yscale("symlog", linthresh=10)
_ = ax.legend()

# %%
# Degrees one to seven
# --------------------
# Leaving out the highest degrees is no cure: AIC has a dip at the cubic, but still
# prefers a curve that chases the noise.
capped = PolynomialAICRegressor("aic", min_degree=1, max_degree=7).fit(X, y)
figure, axes = plt.subplots(2, 4, figsize=(11, 5), layout="constrained")
for degree, ax in zip(range(1, 8), axes.flat, strict=False):
    model = PolynomialAICRegressor(min_degree=degree, max_degree=degree).fit(X, y)
    PolynomialFitDisplay.from_estimator(model, X, y, ax=ax)
    ax.set(title=f"degree {degree}", ylim=(-2.5, 2.5))
    ax.get_legend().remove()
_ = CriterionDisplay.from_estimator(capped, ax=axes[1, 3])

# %%
# AICc and the default choose the cubic
# -------------------------------------
# AICc adds a correction that grows quickly as the parameters use up the points. The
# default, "auto", is AICc with a safeguard, and here the two agree.
model = PolynomialAICRegressor().fit(X, y)
_, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
CriterionDisplay.from_estimator(PolynomialAICRegressor("aicc").fit(X, y), ax=left)
CriterionDisplay.from_estimator(model, ax=left)
_ = PolynomialFitDisplay.from_estimator(model, X, y, ax=right)

# %%
# Five points: where AICc fails too
# ---------------------------------
# On five points the correction forbids any curve, however clean the data. The default
# also weighs each degree by a Bayes factor, which needs no correction.
X, y = np.arange(5)[:, None], [0.01, 0.52, 0.86, 1.07, 1.12]
_, axes = plt.subplots(1, 2, figsize=(10, 4), sharey=True, layout="constrained")
for criterion, ax in zip(["aicc", "auto"], axes, strict=True):
    model = PolynomialAICRegressor(criterion).fit(X, y)
    PolynomialFitDisplay.from_estimator(model, X, y, ax=ax)
    ax.set(title=criterion)
plt.show()
