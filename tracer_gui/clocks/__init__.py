"""Checking and correcting clocks."""
