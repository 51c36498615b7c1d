"""Tools for the prose of Markdown pages: the brand lint and the unwrap."""
