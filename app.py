"""`python app.py` serves the page, as `talktree` does."""

from talktree.cli import main

if __name__ == "__main__":
    main()
