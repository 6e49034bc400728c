# Add to .gitlab-ci.yml, and set the variable MANTIC_RELEASE to the address of a release's files, such as
# https://github.com/OWNER/mantic/releases/download/v0.1.0.
.mantic:
  image: maven:3-eclipse-temurin-21
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - name=mantic-$(uname -m)-unknown-linux-gnu
    - curl --fail --location --output-dir /tmp --remote-name-all "$MANTIC_RELEASE/$name.tar.gz" "$MANTIC_RELEASE/SHA256SUMS"
    - (cd /tmp && sha256sum --check --ignore-missing SHA256SUMS && tar -xzf "$name.tar.gz")
    - export PATH="/tmp/$name:$PATH"

mantic-shard:
  extends: .mantic
  needs: []
  parallel: 4
  variables:
    GIT_DEPTH: 0
    MAVEN_OPTS: -Dmaven.repo.local=.m2/repository
  cache:
    key: mantic
    paths: [.m2/repository]
  script:
    - mkdir shards
    # In a pipeline for merged results, HEAD also has the target branch's later commits.
    - mantic diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-HEAD}"
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --output "shards/$CI_NODE_INDEX.json"
  artifacts:
    when: always
    paths: [shards]

mantic:
  extends: .mantic
  needs: [mantic-shard]
  script:
    - mantic merge shards --format html --output mantic.html
    - mantic merge shards --fail-on exhausted
  artifacts:
    when: always
    expose_as: behaviour
    paths: [mantic.html]
