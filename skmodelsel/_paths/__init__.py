"""What every kind of path has in common."""
