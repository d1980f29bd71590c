"""House rules: counters, actions and triggers that a file gives, run as data by compiled code."""
