"""
From clinical columns and markers to probabilities and a stable list
====================================================================

Age and grade are known to matter, so they stay in the model unpenalised. Of a thousand
markers, three matter too. The data are simulated.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics import log_loss

import skmodelsel as sms

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(700, 1000))).add_prefix("marker")
X = X.assign(age=rng.normal(60, 10, 700), grade=rng.integers(1, 4, 700))
risk = (X["age"] - 60) / 20 + 0.5 * (X["grade"] - 2) + X.iloc[:, :3] @ [1.6, -1.4, 1.2]
y = np.where(risk + rng.logistic(size=700) > 0.5, "relapse", "remission")
clinical = {"age": 0, "grade": 0}

model = sms.LassoPathClassifier(penalty_factors=clinical).fit(X[:200], y[:200])
loss = log_loss(y[200:], model.predict_proba(X[200:]))
print(f"{model.n_features_} features; log-loss on new patients {loss:.2f}")

# %%
# The model that predicts best keeps some noise. The stable list is for reporting.
stable = sms.StabilitySelector(penalty_factors=clinical).fit(X[:200], y[:200])
print("Stable:", *stable.get_feature_names_out())

_, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
sms.CriterionDisplay.from_estimator(model, ax=left)
frequency = pd.Series(stable.selection_frequency_, X.columns).nlargest(12)[::-1]
right.barh(frequency.index, frequency)
right.axvline(stable.threshold_, color="black", linestyle="--")
right.set(xlabel="share of halves that kept it")
plt.show()
