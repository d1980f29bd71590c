"""The search for the smallest change to some rules that meets several goals at once."""
