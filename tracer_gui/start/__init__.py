"""Getting to an open case: the start screen, the new-case form and their progress."""
