"""
A calibration curve, read backwards
===================================

Standards of known concentration fix a detector's response, and ``inverse_predict``
turns new readings into concentrations. The data are simulated: the detector begins to
saturate, and its noise grows with the signal, so the fit is weighted.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from skmodelsel import PolynomialAICRegressor, PolynomialFitDisplay

rng = np.random.default_rng(0)
standards = pd.DataFrame(
    {"concentration (mg/L)": np.repeat([0, 5, 10, 20, 30, 40, 50], 3)}
)
response = 1.6 * (1 - np.exp(-standards.iloc[:, 0] / 45))


def noise_of(signal):
    return 0.008 + 0.015 * signal


readings = pd.Series(rng.normal(response, noise_of(response)), name="absorbance")
curve = PolynomialAICRegressor().fit(standards, readings, noise_of(response) ** -2)
print(curve.summary())

# %%
# The least amounts that can be told from a blank, detected, and measured.
print(curve.detection_limits())

# %%
# Each unknown takes its precision from the standards near it. The first is a blank.
unknowns = np.array([-0.01, 0.3, 0.65, 0.95])
found, errors = curve.inverse_predict(unknowns, return_std=True)
for reading, value, error in zip(unknowns, found, errors, strict=True):
    print(f"absorbance {reading:5.2f}: {value:5.2f} +- {error:.2f} mg/L")

# %%
# The same reading error costs more where the curve is flatter.
ax = PolynomialFitDisplay.from_estimator(curve, standards, readings).ax_
ax.errorbar(
    found,
    unknowns,
    xerr=2 * errors,
    fmt="C3s",
    markersize=4,
    capsize=3,
    label="unknowns ± 2 se",
)
ax.legend()
plt.show()
