"""The video panes and their controls."""
