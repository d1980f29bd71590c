"""Meltingmoor: its dungeon crawl, generated levels and campaign."""
