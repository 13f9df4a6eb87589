# The GitHub App's manifest. `wellworn setup` registers an App with these values; to register one by hand,
# copy them into GitHub's form.
name: wellworn
description: Finds work that keeps succeeding, and proposes it as a skill, by draft pull request.
public: false

default_permissions:
  checks: write # Reads merged pull requests' checks, and writes its own check runs.
  contents: write # Reads the history, and writes its own branches. It never pushes to the default branch.
  issues: write # Only to create its two labels. It reads and opens no issues.
  metadata: read # Every App has this.
  pull_requests: write # Reads reviews and changed files, and opens and labels drafts. It never merges or approves.
  statuses: read # Reads the results of CI services that report by commit status.

# GitHub also sends installation events, and requests to run the check again, without being asked.
default_events:
  - pull_request
  - push
  - repository
