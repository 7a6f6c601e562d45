"""Working the real window by script, against the clock, for `tracer bench all`."""
