"""Training and scoring every agent of a suite, in every environment, from every seed."""
