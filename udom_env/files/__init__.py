"""Reading the YAML files that people write."""
