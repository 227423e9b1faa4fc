"""The logistic lasso, for two classes or more."""
