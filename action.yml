name: linkwright
description: Check a web site's links, with annotations and a job summary
branding:
  icon: link
  color: blue

inputs:
  sources:
    description: Folders, files or URLs, one a line. By default the configured sites, else the repository.
    default: ""
  options:
    description: More options for `linkwright check`, split at spaces. Put any that need quoting in linkwright.toml.
    default: ""
  working-directory:
    description: Where to run
    default: "."
  binary:
    description: A linkwright that is installed already. By default it is built from this action's source with Rust 1.100, and cached.
    default: ""

runs:
  using: composite
  steps:
    # hashFiles sees only the workspace, and the action lies outside it.
    - id: source
      if: inputs.binary == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* askama.toml server queries -type f -print0 | LC_ALL=C sort -z | xargs -0 git hash-object | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    - id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/linkwright
        key: linkwright-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # The runner's own Rust may be older than linkwright needs.
      run: |
        cd "$GITHUB_ACTION_PATH"
        RUSTUP_AUTO_INSTALL=0 cargo +1.100 --version || rustup toolchain install 1.100 --profile minimal --no-self-update
        cargo +1.100 install --locked --path . --root "$RUNNER_TEMP/linkwright" --target-dir "$RUNNER_TEMP/linkwright-build"

    # Saved here, as a job that finds broken links would save nothing at its end.
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/linkwright
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Check links
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BINARY: ${{ inputs.binary }}
        SOURCES: ${{ inputs.sources }}
        OPTIONS: ${{ inputs.options }}
      run: |
        set -f
        # shellcheck disable=SC2206
        arguments=(check --format github --summary "$GITHUB_STEP_SUMMARY" $OPTIONS --)
        while IFS= read -r source; do
          if [ -n "$source" ]; then arguments+=("$source"); fi
        done <<< "$SOURCES"
        "${BINARY:-$RUNNER_TEMP/linkwright/bin/linkwright}" "${arguments[@]}"
