"""Reading folders of `.npz` files that hold X_train, y_train, X_test and y_test."""

import numpy as np
from sklearn.model_selection import train_test_split


def resampled_sets(folder, n_resamples, stratify):
    """Yield each set's name, with its own split and resamples of the same sizes."""
    files = sorted(folder.glob("*.npz"))
    if not files:
        raise FileNotFoundError(f"No .npz file in {folder}")
    for file in files:
        with np.load(file) as data:
            own = [data[name] for name in ("X_train", "X_test", "y_train", "y_test")]
        X, y = np.concatenate(own[:2]), np.concatenate(own[2:])
        options = {"train_size": len(own[0]), "stratify": y if stratify else None}
        seeds = range(1, n_resamples + 1)
        yield (
            file.stem,
            [own, *(train_test_split(X, y, random_state=s, **options) for s in seeds)],
        )
