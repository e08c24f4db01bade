"""The papers' experiments: their definitions, a fair and resumable runner, and the recorded results."""
