"""What play shows: data in, data out, no printing."""
