# Use one of the two. A commit's title and trailers are known only at the commit-msg stage.
- id: wellworn-check
  name: wellworn check
  description: Stops a commit that lacks what the repository's entries ask for.
  entry: wellworn check --staged --message-file
  language: python
  stages: [commit-msg]
  always_run: true
  verbose: true # A note does not fail the hook, and would not be shown.
  minimum_pre_commit_version: "3.2.0"

- id: wellworn-check-staged
  name: wellworn check
  description: The same before the message is written, so no trailer waives a rule.
  entry: wellworn check --staged
  language: python
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"
