"""Moving a repository from its own automation, or from an older release's files, to the lanes of this release."""
