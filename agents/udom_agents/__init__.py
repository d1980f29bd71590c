"""Agents for udom-env: players, training, and the design lab."""
