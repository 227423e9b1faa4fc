"""Forward selection."""
