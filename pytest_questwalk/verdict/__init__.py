"""Judging: output is read into signs, rules offer hypotheses, and one policy decides."""
