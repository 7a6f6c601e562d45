"""The panels around the video: map, search, timeline and hits."""
