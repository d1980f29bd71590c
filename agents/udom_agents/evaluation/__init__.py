"""Playing agents, and measuring what they earn and do."""
