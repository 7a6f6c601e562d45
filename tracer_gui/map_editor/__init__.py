"""Editing cameras and links."""
