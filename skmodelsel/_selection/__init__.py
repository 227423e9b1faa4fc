"""Choosing a point on the lasso path, by an information criterion or by MIN."""
