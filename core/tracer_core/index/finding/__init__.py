"""PVSS's indexer and searcher: finding tracks by looks and by plate."""
