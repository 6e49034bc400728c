name: mantic
description: Says what a pull request changes in the behaviour of Java code

inputs:
  arguments:
    description: The command and its options. On a pull request, HEAD~1 is the branch that it would be merged into
    default: diff HEAD~1 HEAD
  fail-on:
    description: Verdicts that fail the step, such as changed,exhausted
    default: ""
  comment:
    description: Whether to keep the report in a comment on the pull request
    default: "true"
  name:
    description: Tells this step's comment from another's. By default, its workflow, job, place in a matrix and id
    default: ""
  token:
    description: The token that writes the comment
    default: ${{ github.token }}
  cache:
    description: Whether to keep mantic's builds and results, and the downloads of Maven and Gradle, between runs
    default: "true"

outputs:
  reports:
    description: A folder with mantic.json, mantic.md, mantic.sarif and mantic.html
    value: ${{ runner.temp }}/mantic-reports
  sarif:
    description: The path of mantic.sarif. Empty if no report was written
    value: ${{ steps.mantic.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: release
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/scripts/action/download"
        echo "digest=$("$GITHUB_ACTION_PATH/scripts/action/source-digest")" >>"$GITHUB_OUTPUT"
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
        FOLDER: ${{ runner.temp }}/mantic

    - id: built
      if: steps.release.outputs.found != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/mantic
        key: mantic-${{ runner.os }}-${{ runner.arch }}-${{ steps.release.outputs.digest }}
    - if: steps.release.outputs.found != 'true' && steps.built.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path crates/cli --root "$RUNNER_TEMP/mantic"
    # Caches are saved by steps, since a job that fails saves nothing at its end.
    - if: steps.release.outputs.found != 'true' && steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/mantic
        key: ${{ steps.built.outputs.cache-primary-key }}

    # What an earlier step has fetched or installed is the job's own, and must not be replaced by an older copy.
    - id: folders
      if: inputs.cache == 'true'
      shell: bash
      run: |
        {
          echo "paths<<END"
          echo "$RUNNER_TEMP/mantic-cache"
          for folder in .m2/repository .gradle/caches/modules-2 .gradle/wrapper; do
            [ -e "$HOME/$folder" ] || printf '%s/%s\n' '~' "$folder"
          done
          echo END
        } >>"$GITHUB_OUTPUT"
    - id: downloads
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.folders.outputs.paths }}
        key: mantic-downloads-${{ runner.os }}-${{ runner.arch }}-${{ steps.release.outputs.digest }}-${{ hashFiles('**/pom.xml', '**/*.gradle', '**/*.gradle.kts', '**/*.versions.toml') }}
        restore-keys: mantic-downloads-${{ runner.os }}-${{ runner.arch }}-
    # The downloads are saved only when a build file changes, and the results with every push.
    - id: results
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/mantic-cache/*/results
        key: mantic-results-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.sha }}
        restore-keys: mantic-results-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ strategy.job-index }}-

    - id: mantic
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/run"'
      env:
        MANTIC: ${{ runner.temp }}/mantic/bin/mantic
        MANTIC_CACHE: ${{ runner.temp }}/mantic-cache
        ARGUMENTS: ${{ inputs.arguments }}
        FAIL_ON: ${{ inputs.fail-on }}
        REPORTS: ${{ runner.temp }}/mantic-reports

    # A step of its own, so that the project's build scripts are not given the token.
    - if: ${{ !cancelled() && inputs.comment == 'true' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/comment"'
      env:
        NAME: ${{ inputs.name || format('{0} {1} {2} {3}', github.workflow, github.job, strategy.job-index, github.action) }}
        TOKEN: ${{ inputs.token }}
        REPORTS: ${{ runner.temp }}/mantic-reports

    # Without a report, the downloads may be only a part, and would then never be completed.
    - if: ${{ !cancelled() && inputs.cache == 'true' && steps.mantic.outputs.sarif && steps.downloads.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.folders.outputs.paths }}
        key: ${{ steps.downloads.outputs.cache-primary-key }}
    - if: ${{ !cancelled() && inputs.cache == 'true' && steps.mantic.outputs.sarif && steps.results.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/mantic-cache/*/results
        key: ${{ steps.results.outputs.cache-primary-key }}
