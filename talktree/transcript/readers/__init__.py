"""From a file of any supported kind to a transcript."""
