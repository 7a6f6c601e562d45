"""Everything in Tracer that needs no window."""
