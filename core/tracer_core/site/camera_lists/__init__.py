"""Camera lists as cities and owners publish them."""
