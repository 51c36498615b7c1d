"""Publishing films: the upload, and the references to it in the repository."""
