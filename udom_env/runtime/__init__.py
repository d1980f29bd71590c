"""Playing games in batches."""
