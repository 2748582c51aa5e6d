"""From files to documents and tables."""
