- id: questwalk
  name: questwalk walk
  description: Walk the pages that a commit changes, or whose included files it changes.
  entry: questwalk walk -q --walk-pre-commit
  language: python
  language_version: python3.15
  require_serial: true
- id: questwalk-lint
  name: questwalk lint
  description: Check Markdown prose against the brand glossary.
  entry: questwalk lint
  language: python
  files: (?i)\.(md|markdown)$
- id: questwalk-unwrap
  name: questwalk unwrap
  description: Put each Markdown paragraph on one line.
  entry: questwalk unwrap --write
  language: python
  files: (?i)\.(md|markdown)$
