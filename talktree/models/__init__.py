"""The embedders, the chat model and its token budget."""
