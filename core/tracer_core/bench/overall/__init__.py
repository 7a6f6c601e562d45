"""One table of every feature's time and memory, through the command line and the window."""
