"""
Activities from a wrist sensor
==============================

Three accelerometer channels, recordings of unequal lengths with a few gaps, and twelve
people. The data are simulated: each activity has its posture and its pace, and each
person moves a little differently.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from skmodelsel import SignalClassifier, TimeScaleDisplay, describe_selection

RATE = 50
# The tilt of the wrist, steps per second, and how hard they are.
ACTIVITIES = {
    "sitting": (0.2, 0.0, 0.0),
    "standing": (1.2, 0.0, 0.0),
    "walking": (1.2, 1.8, 0.3),
    "climbing": (1.0, 1.4, 0.35),
    "running": (0.7, 2.7, 0.8),
}
rng = np.random.default_rng(0)


def record(tilt, pace, force):
    time = np.arange(rng.integers(150, 300)) / RATE
    phase = 2 * np.pi * (pace * time + rng.random())
    swing = force * np.array(
        [np.sin(phase / 2), 0.3 * np.sin(phase), np.cos(phase) ** 5]
    )
    signal = rng.normal(swing + np.c_[[np.cos(tilt), 0, np.sin(tilt)]], 0.1)
    signal[:, 40 : 40 + rng.choice([0, 0, 15])] = np.nan
    return signal


X, y, people = [], [], []
for person in range(12):
    habit = rng.normal(1, 0.08, 3)
    for activity, style in [*ACTIVITIES.items()] * 4:
        X.append(record(*habit * style))
        y.append(activity)
        people.append(person)

model = SignalClassifier(sampling_rate=RATE, channel_names=["x", "y", "z"])
model.fit(X[:160], y[:160], groups=people[:160])
print(f"Accuracy on four new people: {model.score(X[160:], y[160:]):.0%}")

table = pd.DataFrame(describe_selection(model)).nlargest(5, "importance")
print(*table["description"], sep="\n")

# %%
# The map shows the chosen features of each channel, under the activities' averages.
TimeScaleDisplay.from_estimator(model, X, y)
plt.show()
