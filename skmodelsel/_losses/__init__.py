"""What a path can minimise: one file for each loss, with the model that it gives."""
