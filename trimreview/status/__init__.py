"""Derive each finding's status from its verdict and today's facts."""
