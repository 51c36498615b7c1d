"""Programs that run a page's cells inside the sandbox."""
