"""Nested polynomial fits, and the choice of a degree among them."""
