"""From what users pass to what the paths and criteria work on."""
