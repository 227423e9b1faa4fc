"""
A grid search over basis, level and criterion
=============================================

Every choice is a parameter, so ``GridSearchCV`` can weigh them together. Size is
scored beside accuracy, since the criteria differ most in that.
"""

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline

from skmodelsel import LassoPathSelector, WaveletTransformer
from skmodelsel.datasets import make_noisy_waves

X, y = make_noisy_waves(length=256, uniform_noise=1.6, random_state=0)
model = Pipeline(
    [
        ("wavelets", WaveletTransformer()),
        ("select", LassoPathSelector()),
        ("classify", KNeighborsClassifier()),
    ]
)
grid = {
    "wavelets__wavelet": ["haar", "db4"],
    "wavelets__level": [1, 2, 3, 4, 5],
    "select__criterion": ["aic", "bic", "min"],
}
scoring = {"accuracy": "accuracy", "size": lambda fitted, X, y: fitted[1].n_features_}
search = GridSearchCV(model, grid, scoring=scoring, refit="accuracy").fit(X, y)
print(search.best_params_)

# %%
results = pd.DataFrame(search.cv_results_)
_, axes = plt.subplots(1, 2, figsize=(9, 3.8), layout="constrained")
groups = results.groupby(["param_select__criterion", "param_wavelets__wavelet"])
for index, ((criterion, wavelet), rows) in enumerate(groups):
    style = {"color": f"C{index // 2}", "linestyle": "-" if wavelet == "haar" else "--"}
    for ax, score in zip(axes, scoring, strict=True):
        label = f"{criterion.upper()}, {wavelet}"
        ax.plot(
            rows["param_wavelets__level"],
            rows[f"mean_test_{score}"],
            label=label,
            **style,
        )
        ax.set(xlabel="level", ylabel=score, xticks=grid["wavelets__level"])
axes[0].legend()
plt.show()
