"""The Gradio page and its routes: a thin layer over `Talktree`."""
