"""
The paper's experiment
======================

Libal compares MIN with AIC and BIC on noisy sine and triangle waves: one Haar level,
the lasso, then five nearest neighbours on fresh signals. This repeats it, and prints
the paper's figures beside ours. :doc:`/paper` discusses the differences.

Run as a script, it saves its four figures in ``figures/``.
"""

# sphinx_gallery_thumbnail_number = 2
from itertools import product
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from tqdm import tqdm

from skmodelsel import (
    HaarWaveletTransformer,
    LassoPathDisplay,
    LassoPathSelector,
    exact_lasso_path,
)
from skmodelsel.datasets import make_noisy_waves

NOISES, CRITERIA, REPEATS = [0.7, 1.0, 1.3, 1.6], ["min", "bic", "aic"], 60
IS_SCRIPT = "__file__" in globals()  # and not a page of the gallery
NAMES = [criterion.upper() for criterion in CRITERIA]
PAPER_LAMBDAS = [
    [2.7, 14.6, 16.0],
    [6.9, 19.2, 21.2],
    [13.2, 24.2, 26.0],
    [20.1, 28.5, 30.0],
]
PAPER_RISKS = [[0.5, 0.0, 0.0], [0.6, 0.0, 0.0], [0.7, 0.2, 0.2], [3.6, 2.9, 3.8]]
PAPER_SIZES = [["10-30", "60-110", "90-130"]] * 4


def draw(noise, seed):
    """Return 100 training signals, and 400 to test on."""
    X, y = make_noisy_waves(500, uniform_noise=noise, random_state=seed)
    return (X[:100], y[:100]), (X[100:], y[100:])


def fit_all(train):
    return [
        make_pipeline(
            HaarWaveletTransformer(level=1),
            LassoPathSelector(criterion),
            KNeighborsClassifier(),
        ).fit(*train)
        for criterion in CRITERIA
    ]


def measure(noise, seed):
    """Return each criterion's lambda, test risk in percent, and size."""
    train, test = draw(noise, seed)
    # The paper's lambda is the L1 norm on columns of unit length: sqrt(100) times ours.
    return [
        (10 * model[1].l1_norm_, 100 * (1 - model.score(*test)), model[1].n_features_)
        for model in fit_all(train)
    ]


# %%
# The tables
# ----------
runs = list(product(NOISES, range(REPEATS)))
outcomes = [measure(*run) for run in tqdm(runs, "repeats", disable=not IS_SCRIPT)]
lambdas, risks, sizes = np.reshape(outcomes, (4, REPEATS, 3, 3)).transpose(3, 0, 2, 1)

for title, ours, paper in [
    ("Table 1: lambda", lambdas, PAPER_LAMBDAS),
    ("Table 2: test risk in percent", risks, PAPER_RISKS),
    ("Model size", sizes, PAPER_SIZES),
]:
    print(f"\n{title}, as ours +- standard error (paper)")
    print("  c " + "".join(f"{name:>12}{'':12}" for name in NAMES))
    for noise, our_row, paper_row in zip(NOISES, ours, paper, strict=True):
        cells = [
            f"{values.mean():6.2f} +- {values.std(ddof=1) / REPEATS**0.5:.2f}"
            f" ({quoted})"
            for values, quoted in zip(our_row, paper_row, strict=True)
        ]
        print(f"{noise:4}" + "".join(f"{cell:24}" for cell in cells))

# %%
# The patterns, and noisy signals
# -------------------------------
figures = {}
figures["signals"], axes = plt.subplots(
    2, 3, figsize=(9, 4), sharex=True, sharey=True, layout="constrained"
)
for column, noise in zip(axes.T, [0, 0.7, 1.6], strict=True):
    signals, _ = make_noisy_waves(
        2, uniform_noise=noise, gaussian_noise=0.05 * (noise > 0), random_state=0
    )
    column[0].set_title(f"c = {noise}" if noise else "pattern")
    column[1].set_xlabel("t")
    for ax, signal in zip(column, signals, strict=True):
        ax.plot(np.arange(1024) / 1024, signal, linewidth=0.5 if noise else 1.5)
axes[0, 0].set_ylabel("sine")
_ = axes[1, 0].set_ylabel("triangle")

# %%
# The coefficient paths
# ---------------------
# MIN stops early. With more features than rows, AIC and BIC go nearly to the end.
train, _ = draw(1.0, seed=0)
figures["paths"], ax = plt.subplots(figsize=(8, 4.5), layout="constrained")
LassoPathDisplay.from_estimator(fit_all(train), *train, ax=ax)
_ = ax.set(title="c = 1.0", xlabel="L1 norm (a tenth of the paper's lambda)")

# %%
# Test risk along the path
# ------------------------
figures["risk"], axes = plt.subplots(
    1, 2, figsize=(9, 3.5), sharey=True, layout="constrained"
)
for ax, noise in zip(axes, [0.7, 1.3], strict=True):
    (X, y), (X_test, y_test) = draw(noise, seed=0)
    models = fit_all((X, y))
    known, unseen = models[0][0].transform(X), models[0][0].transform(X_test)
    centred = known - known.mean(axis=0)
    coefs = exact_lasso_path(
        centred / np.linalg.norm(centred, axis=0), 2 * y - 1
    ).coefs[:, 1:]
    scores = [
        KNeighborsClassifier().fit(known[:, used], y).score(unseen[:, used], y_test)
        for used in coefs.T != 0
    ]
    ax.plot(np.abs(coefs).sum(axis=0), 100 * (1 - np.array(scores)))
    for model, name, style in zip(models, NAMES, ["-", "--", ":"], strict=True):
        ax.axvline(10 * model[1].l1_norm_, color="black", linestyle=style, label=name)
    ax.set(title=f"c = {noise}", xlabel="lambda")
axes[0].set_ylabel("test risk, %")
_ = axes[0].legend(loc="upper center")

# %%
# The thresholds over all repeats
# -------------------------------
figures["thresholds"], axes = plt.subplots(
    1, 4, figsize=(9, 3.5), sharey=True, layout="constrained"
)
for ax, noise, values in zip(axes, NOISES, lambdas, strict=True):
    ax.boxplot(values.T, widths=0.6)
    ax.set(title=f"c = {noise}", xticklabels=NAMES)
axes[0].set_ylabel("lambda")

if IS_SCRIPT:
    Path("figures").mkdir(exist_ok=True)
    for name, figure in figures.items():
        figure.savefig(f"figures/{name}.png", dpi=130)
    print(f"\nSaved {len(figures)} figures in {Path('figures').resolve()}")
