"""Walks a set of pages: the one way in for the plugin, `fix` and the lanes."""
