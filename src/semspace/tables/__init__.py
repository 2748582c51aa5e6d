"""The table that every question returns, and how it is shown and written."""
