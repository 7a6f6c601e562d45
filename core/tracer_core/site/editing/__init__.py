"""Changes to a site's cameras, links and background."""
