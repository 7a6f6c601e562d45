"""Frames of one video file by presentation time, and what file names say."""
