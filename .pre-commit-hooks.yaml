- id: akash-sim-check
  name: akash-sim check
  description: Is this Akash provider ready to earn?
  entry: akash-sim check
  language: python
  # A provider is judged on all its files together, so they are named, and not only the changed ones.
  args: [provider.yaml]
  pass_filenames: false
  files: \.(ya?ml|json|txt)$
- id: akash-sim-lint
  name: akash-sim lint
  description: Check Akash SDLs against the command line, Console and the chain.
  entry: akash-sim lint --only-sdls
  language: python
  types: [yaml]
