"""Find where a recording answers a question, which words to quote, and whether it answers at all."""
