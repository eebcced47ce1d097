"""The model that runs on this machine, under llama.cpp."""
