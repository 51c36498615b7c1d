"""What `--walk-install` and the settings add to the machine: built once in a sandbox, and cached."""
