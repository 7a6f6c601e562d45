"""Learning a site's own metric from its tracks, and judging it on others."""
