- id: docstring-lab-check
  name: check docstrings
  description: Report missing and stale docstrings. It needs no model.
  entry: docstring-lab check
  language: node
  files: \.pyw?$
  require_serial: true
- id: docstring-lab-suggest
  name: write docstrings
  description: Write the docstrings that are missing, and mend stale ones, for you to read and stage.
  entry: docstring-lab suggest --write --update
  language: node
  files: \.pyw?$
  require_serial: true
