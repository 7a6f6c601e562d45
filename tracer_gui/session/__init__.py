"""An open case at work: background threads that feed the state."""
