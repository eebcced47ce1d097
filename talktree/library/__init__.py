"""The stored recordings: SQLite holds the truth, and Chroma an index that can be rebuilt from it."""
