"""The bench for experiments: scoring sheets, choosing stimuli, coherence and sweeps."""
