"""Every user action, once, for the window and the command line."""
