"""The package gateway: pip, npm and their kin download through the harness, from the indexes that the host uses."""
