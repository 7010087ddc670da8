- id: akash-sim-check
  name: akash-sim check
  description: Is this Akash provider ready to earn?
  entry: akash-sim check
  language: python
  # A provider is judged on all its files together, so they are named, and not only the changed ones.
  args: [provider.yaml]
  pass_filenames: false
  files: \.(ya?ml|json|txt)$
