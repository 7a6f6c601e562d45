"""Values, events and interfaces that every other layer shares."""
