"""The exact lasso path: `homotopy` follows it, `tracer` screens, `path` holds it."""
