"""
A regression with more features than rows
=========================================

With 80 rows and 1,000 features, least squares cannot estimate the noise variance that
AIC and BIC need. ``LassoPathRegressor`` finds it by cross-validation instead.
"""

import matplotlib.pyplot as plt
import numpy as np

from skmodelsel import CriterionDisplay, LassoPathDisplay, LassoPathRegressor

rng = np.random.default_rng(0)
X = rng.standard_normal((1080, 1000))
y = X[:, :5] @ [3, -2.5, 2, -1.5, 1] + rng.standard_normal(1080)
train, test = (X[:80], y[:80]), (X[80:], y[80:])

models = [LassoPathRegressor(name).fit(*train) for name in ("ebic", "bic", "aic")]
print(f"noise variance: {models[0].noise_variance_:.2f}, truly 1")
for model in models:
    print(
        f"{model.criterion:>4}: {model.n_features_:2} features,"
        f" {np.count_nonzero(model.coef_[:5])} of the 5 true ones, test R2"
        f" {model.score(*test):.3f}"
    )

# %%
_, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
LassoPathDisplay.from_estimator(models, *train, ax=left)
CriterionDisplay.from_estimator(models[1], ax=right)
plt.show()
