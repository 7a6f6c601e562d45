"""The window. It shows state and sends commands, and decides nothing."""
