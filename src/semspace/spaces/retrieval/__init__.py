"""What every model's search shares: queries, filters, snippets and the table of hits."""
