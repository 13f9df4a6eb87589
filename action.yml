name: wellworn
description: Proposes work that keeps succeeding as a skill, by draft pull request, or says what a pull request lacks.
branding:
  icon: repeat
  color: green

inputs:
  mode:
    description: propose learns and opens draft pull requests. check annotates a pull request with what it lacks.
    default: propose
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
    - name: Fetch the pull request and its base
      if: inputs.mode == 'check'
      shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.ref }}
        HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        fail() { echo "::error title=wellworn::$1"; exit 2; }
        [[ "$HEAD" =~ ^[0-9a-f]{40,64}$ ]] || fail "The check mode needs a pull request. Run it on pull_request."
        git rev-parse --git-dir >/dev/null 2>&1 || fail "There is no clone here. Run actions/checkout first."
        tip="refs/remotes/origin/$BASE"
        is_enough() { git merge-base "$tip" "$HEAD" >/dev/null 2>&1; }
        fetch() {
          git fetch --quiet --no-tags --recurse-submodules=no "$@" origin "+refs/heads/$BASE:$tip" "$HEAD" ||
            fail "The pull request could not be fetched. Give actions/checkout fetch-depth: 0."
        }
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          fetch --depth=200
          is_enough || [ "$(git rev-parse --is-shallow-repository)" = false ] || fetch --unshallow
        else
          is_enough || fetch
        fi

    - id: check
      name: Check the clone
      if: inputs.mode != 'check'
      shell: bash
      env:
        MODE: ${{ inputs.mode }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        DRY_RUN: ${{ inputs.dry-run }}
      run: |
        fail() { echo "::error title=wellworn::$1"; exit 2; }
        [ "${MODE,,}" = propose ] || fail "mode must be propose or check."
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

    - id: checkpoints
      name: Fetch Entire's checkpoints
      if: inputs.mode != 'check'
      shell: bash
      env:
        BRANCH: entire/checkpoints/v1
        REFS: refs/entire/checkpoints
      run: |
        git fetch --quiet --no-tags --recurse-submodules=no origin \
          "+refs/heads/$BRANCH*:refs/remotes/origin/$BRANCH*" "+$REFS/*:$REFS/*" ||
          echo "::notice title=wellworn::Checkpoints could not be fetched, so only those in the clone are read."
        tips="$(git for-each-ref "refs/remotes/origin/$BRANCH" "$REFS")"
        # A pull request can read the cache, and the store would show it a skill repository's entries.
        if [ -n "$tips" ] && ! grep -qs skill_repository .github/wellworn.yml; then
          source="$(cd "$GITHUB_ACTION_PATH" && find bot -name '*.py' | sort | xargs cat | git hash-object --stdin)"
          printf 'source=%s\ntips=%s\n' "$source" "$(git hash-object --stdin <<< "$tips")" >> "$GITHUB_OUTPUT"
        fi

    - name: Cache the sessions that were read
      if: steps.checkpoints.outputs.tips
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/wellworn-store
        key: wellworn-store-${{ steps.checkpoints.outputs.source }}-${{ steps.checkpoints.outputs.tips }}
        restore-keys: wellworn-store-${{ steps.checkpoints.outputs.source }}-

    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    - name: Cache the embedding model
      if: inputs.mode != 'check'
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
      if: inputs.mode != 'check'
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
        mkdir -p "$RUNNER_TEMP/wellworn-store"
        export WELLWORN_DATABASE_URL="${WELLWORN_DATABASE_URL:-sqlite:///$RUNNER_TEMP/wellworn-store/wellworn.db}"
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

    - name: Check the pull request
      if: inputs.mode == 'check'
      shell: bash
      # Anybody can write these, so they reach the shell only as variables.
      env:
        BASE: ${{ github.event.pull_request.base.ref }}
        HEAD: ${{ github.event.pull_request.head.sha }}
        TITLE: ${{ github.event.pull_request.title }}
        LABELS: ${{ join(github.event.pull_request.labels.*.name, ',') }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        export PATH="$RUNNER_TEMP/wellworn/bin:$PATH"
        log="$RUNNER_TEMP/wellworn.log"
        tip="refs/remotes/origin/$BASE"
        IFS=, read -ra labels <<< "$LABELS"
        options=(--base="$tip" --rules-from="$tip" --head="$HEAD" --title="$TITLE" "${labels[@]/#/--label=}")

        # Only annotations, which are escaped, go where the runner reads commands.
        status=0
        wellworn check --format=github "${options[@]}" 2> "$log" || status=$?
        if [ -s "$log" ]; then
          [ "$status" = 0 ] && level=notice || level=error
          echo "::$level title=wellworn::$(sed 's/%/%25/g; s/^error: //' "$log" | tr '\r\n' '  ')"
        fi
        { printf '### wellworn\n\n'; wellworn check "${options[@]}" 2>&1 | sed 's/^/    /' || true; } >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
