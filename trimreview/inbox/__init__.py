"""Several places as one review."""
