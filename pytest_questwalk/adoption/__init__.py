"""Setting a project up to walk its own docs, and saying what is missing."""
