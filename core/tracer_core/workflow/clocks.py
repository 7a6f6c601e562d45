"""Checking and correcting recorders' clocks."""

from tracer_core.workflow.stale import stale_searches as stale_searches
