"""UDOM: its heroes, fights, journeys and campaign."""
