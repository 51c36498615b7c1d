"""One file a language: how to recognise it, read it, run it and understand its errors."""
