"""Measuring every combination of some rules' values. Each combination is a cell."""
