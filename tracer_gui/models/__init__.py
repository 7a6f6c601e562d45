"""Choosing models."""
