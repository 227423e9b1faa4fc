"""
From markers and clinical columns to survival curves
====================================================

Age and grade stay in the model unpenalised, and three of 500 markers matter too. Many
patients leave the study without a relapse. The data are simulated.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import CensoredData, ecdf

import skmodelsel as sms

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(900, 500))).add_prefix("marker")
X = X.assign(age=rng.normal(60, 10, 900), grade=rng.integers(1, 4, 900))
risk = (X["age"] - 60) / 30 + 0.3 * (X["grade"] - 2) + X.iloc[:, :3] @ [0.8, -0.7, 0.6]
relapse, last_seen = rng.exponential(6 * np.exp(-risk)), rng.uniform(1, 12, 900)
y = pd.DataFrame(
    {"relapsed": relapse < last_seen, "years": np.minimum(relapse, last_seen)}
)
clinical = {"age": 0, "grade": 0}

stable = sms.StabilitySelector(penalty_factors=clinical).fit(X[:300], y[:300])
print("Stable:", *stable.get_feature_names_out())
model = sms.LassoPathSurvival(penalty_factors=clinical).fit(X[:300], y[:300])
print(f"Concordance on new patients: {model.score(X[300:], y[300:]):.2f}")

# %%
# New patients, in thirds by predicted risk: their mean curves, beside Kaplan-Meier's.
_, ax = plt.subplots(layout="constrained")
years = np.linspace(0, 10, 200)
thirds = np.array_split(300 + model.predict(X[300:]).argsort(), 3)
for name, rows in zip(["low", "middle", "high"], thirds, strict=True):
    predicted = model.predict_survival(X.iloc[rows], years).mean(axis=0)
    [line] = ax.plot(years, predicted, label=f"{name} risk, predicted")
    seen = CensoredData.right_censored(y["years"][rows], ~y["relapsed"][rows])
    ax.plot(years, ecdf(seen).sf.evaluate(years), ":", color=line.get_color())
ax.plot([], [], "k:", label="observed")
ax.set(xlabel="years", ylabel="share without relapse", ylim=(0, 1))
ax.legend()
plt.show()
