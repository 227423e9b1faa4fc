"""Wavelet features. `base` holds what the three transformers share."""
