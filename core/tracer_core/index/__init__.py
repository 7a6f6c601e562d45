"""Tracks of all vehicles, and finding one among them."""
