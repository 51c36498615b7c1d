"""Moved to `pytest_questwalk.youtube`."""
