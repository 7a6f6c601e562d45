"""What leaves a case: documents, tables, stills and video."""
