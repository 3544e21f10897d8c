"""The night's reading, by the operator's own model."""
