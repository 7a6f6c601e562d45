"""Reports and exports, and verifying them."""
