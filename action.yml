name: wellworn
description: Finds work that keeps succeeding in this repository, and proposes it as a skill, by draft pull request.
branding:
  icon: repeat
  color: green

inputs:
  token:
    description: Needs write access to contents and pull requests, and to issues for creating the labels.
    default: ${{ github.token }}
  dry-run:
    description: If true, show the next proposal in the run's summary and do not open it.
    default: "false"

outputs:
  url:
    description: The address of the first pull request that this run opened, or empty.
    value: ${{ steps.propose.outputs.url }}

runs:
  using: composite
  steps:
    - id: check
      name: Check the clone
      shell: bash
      env:
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        DRY_RUN: ${{ inputs.dry-run }}
      run: |
        fail() { echo "::error title=wellworn::$1"; exit 2; }
        [[ "${DRY_RUN,,}" =~ ^(true|false)$ ]] || fail "dry-run must be true or false."
        git rev-parse --git-dir >/dev/null 2>&1 ||
          fail "There is no clone here. Run actions/checkout first, with fetch-depth: 0."
        [ "$(git rev-parse --is-shallow-repository)" = false ] ||
          fail "The clone is shallow, and wellworn learns from history. Give actions/checkout fetch-depth: 0."
        # actions/checkout leaves origin/HEAD unset, and a runner that keeps its clone may have an old one.
        git remote set-head origin "${DEFAULT_BRANCH:---auto}" >/dev/null ||
          fail "The clone lacks the default branch, or git cannot tell which it is. Give actions/checkout fetch-depth: 0."
        if [ "${DRY_RUN,,}" = false ]; then
          git merge-base --is-ancestor HEAD refs/remotes/origin/HEAD ||
            fail "The clone is not on the default branch, and only merged work and settings count. Check that out."
        fi
        echo "model=$(git hash-object "$GITHUB_ACTION_PATH/bot/wellworn/embedding/choice.py")" >> "$GITHUB_OUTPUT"

    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    - name: Cache the embedding model
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/wellworn-model
        key: wellworn-model-${{ steps.check.outputs.model }}

    - id: install
      name: Install wellworn
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # This Python finds its own library only at the path of GitHub's runners, unless it is told.
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I -m venv "$RUNNER_TEMP/wellworn"
        "$RUNNER_TEMP/wellworn/bin/pip" install --quiet --disable-pip-version-check \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"

    - id: propose
      name: Sync, detect and propose
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        DRY_RUN: ${{ inputs.dry-run }}
        PYTHON: ${{ steps.python.outputs.python-path }}
        WELLWORN_COMMIT_WITH: api # So that GitHub signs the commits.
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        export PATH="$RUNNER_TEMP/wellworn/bin:$PATH"
        export HF_HOME="${HF_HOME:-$RUNNER_TEMP/wellworn-model}"
        export WELLWORN_DATABASE_URL="${WELLWORN_DATABASE_URL:-sqlite:///$RUNNER_TEMP/wellworn.db}"
        log="$RUNNER_TEMP/wellworn.log"
        options=(--due)
        [ "${DRY_RUN,,}" = false ] || options+=(--dry-run)

        # Mined text is printed below, and must not be read as commands to the runner.
        resume="$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
        echo "::stop-commands::$resume"
        status=0
        { wellworn sync && echo && wellworn detect && echo && wellworn propose "${options[@]}"; } 2>&1 |
          tee "$log" || status=$?
        echo "::$resume::"

        { printf '### wellworn\n\n'; sed 's/^/    /' "$log"; } >> "$GITHUB_STEP_SUMMARY"
        if [ "$status" != 0 ]; then
          echo "::error title=wellworn::$(sed -n 's/%/%25/g; s/^error: //p' "$log" | tail -n 1)"
          exit "$status"
        fi
        echo "url=$(sed -n '/^Draft pull request: /{s///p;q;}' "$log")" >> "$GITHUB_OUTPUT"
