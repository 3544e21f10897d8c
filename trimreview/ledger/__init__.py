"""The decisions in force, and which trims each applies to."""
