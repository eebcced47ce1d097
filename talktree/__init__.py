"""Talk to your recordings. `talktree.api.Talktree` is the way in."""
