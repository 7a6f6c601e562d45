"""Files that ship with Tracer."""
