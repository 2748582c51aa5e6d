"""What stands behind a figure: passages, intervals, change between periods, and axes."""
