"""Penalised paths for any loss, on a grid of alphas."""
