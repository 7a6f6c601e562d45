"""Indexing footage."""
