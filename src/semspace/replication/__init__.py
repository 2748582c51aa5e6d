"""The studies of the papers that semspace builds on, run again."""
