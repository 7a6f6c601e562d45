"""From folders, files and ZIP exports to a site's cameras and recordings."""
