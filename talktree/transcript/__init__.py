"""What was said: the transcript types, the readers that fill them, and speech to text."""
