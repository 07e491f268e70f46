"""What every long job needs: failures, progress, workers and safe writing."""
