"""Readable features of recordings, and the models built on them."""
