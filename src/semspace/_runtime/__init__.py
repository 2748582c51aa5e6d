"""What every step runs on: threads, compiled kernels, memory, disk and the saved folder."""
