"""Showing results: tables, plots and pages."""
