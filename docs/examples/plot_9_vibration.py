"""
Bearing faults from vibration
=============================

A damaged bearing knocks, at a rate that tells which part is damaged, and each knock
rings the same resonance. So the faults differ in rhythm, and not in pitch or loudness.
The data are simulated.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.signal import lfilter

from skmodelsel import SignalClassifier

RATE, LENGTH = 12_000, 4096
KNOCKS_PER_SECOND = {"outer race": 107, "ball": 141, "inner race": 162}
rng = np.random.default_rng(0)


def record(fault):
    period = RATE / KNOCKS_PER_SECOND[fault] * rng.normal(1, 0.01)
    knocks = np.zeros(LENGTH)
    knocks[np.arange(rng.uniform(0, period), LENGTH, period).astype(int)] = period**0.5
    return rng.normal(lfilter([1], [1, -0.1, 0.85], knocks), 2.5)


y = np.tile(list(KNOCKS_PER_SECOND), 60)
X = np.array([record(fault) for fault in y])
model = SignalClassifier(sampling_rate=RATE).fit(X[:90], y[:90])
print(f"Accuracy: {model.score(X[90:], y[90:]):.0%}")

# %%
# Why one recording was classified as it was: the weightiest features are bands of the
# envelope's spectrum, around the rates at which the faults knock.
[label] = model.predict(X[-1:])
reasons = pd.DataFrame(model.explain(X[-1])).head(8)[::-1]
_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.5), layout="constrained")
left.plot(np.arange(600) / RATE, X[-1, :600], linewidth=0.7)
left.set(xlabel="seconds", ylabel="acceleration", title=f"true class: {y[-1]}")
right.barh(reasons["name"], reasons["contribution"])
right.set(xlabel="contribution to the log-odds", title=f"predicted: {label}")
plt.show()
