name: mantic
description: Says what a pull request changes in the behaviour of Java code

inputs:
  arguments:
    description: The command and its options. On a pull request, HEAD~1 is the branch that it would be merged into
    default: diff HEAD~1 HEAD
  fail-on:
    description: Verdicts that fail the step, such as changed,exhausted
    default: ""

outputs:
  reports:
    description: A folder with mantic.json, mantic.md, mantic.sarif and mantic.html
    value: ${{ runner.temp }}/mantic-reports

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: echo "digest=$(find Cargo.* crates -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
    - id: binary
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/mantic
        key: mantic-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path crates/cli --root "$RUNNER_TEMP/mantic"
    # Saved at once, since a job that fails saves nothing at its end.
    - if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/mantic
        key: ${{ steps.binary.outputs.cache-primary-key }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        MANTIC: ${{ runner.temp }}/mantic/bin/mantic
        ARGUMENTS: ${{ inputs.arguments }}
        FAIL_ON: ${{ inputs.fail-on }}
        REPORTS: ${{ runner.temp }}/mantic-reports
