"""Gather the facts that a status depends on."""
