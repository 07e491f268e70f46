"""What the commands share: batches, workers, files and options."""
