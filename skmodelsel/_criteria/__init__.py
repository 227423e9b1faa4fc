"""Criteria: each picks one model from a path of models."""
