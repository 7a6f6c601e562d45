"""Bringing footage into a site."""
