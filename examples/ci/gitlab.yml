# Add to .gitlab-ci.yml, and set the variable MANTIC_REPOSITORY to the git URL of mantic.
.mantic:
  image: maven:3-eclipse-temurin-21
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

mantic-install:
  extends: .mantic
  image: rust:1-bookworm
  cache:
    key: mantic
    paths: [.mantic]
  script: cargo install --locked --git "$MANTIC_REPOSITORY" --root .mantic mantic
  artifacts:
    paths: [.mantic/bin]

mantic-shard:
  extends: .mantic
  needs: [mantic-install]
  parallel: 4
  variables:
    GIT_DEPTH: 0
  script:
    - mkdir shards
    - .mantic/bin/mantic diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" HEAD
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --output "shards/$CI_NODE_INDEX.json"
  artifacts:
    when: always
    paths: [shards]

mantic:
  extends: .mantic
  needs: [mantic-install, mantic-shard]
  script:
    - .mantic/bin/mantic merge shards --format html --output mantic.html
    - .mantic/bin/mantic merge shards --fail-on exhausted
  artifacts:
    when: always
    expose_as: behaviour
    paths: [mantic.html]
