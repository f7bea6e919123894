# The deb and rpm packages. The release tool sets the variables.
name: driftcheck
version: ${RELEASE_VERSION}
arch: ${RELEASE_ARCH}
section: database
maintainer: Driftcheck maintainers <maintainers@users.noreply.driftcheck.example>
homepage: https://github.com/driftcheck/driftcheck
license: Apache-2.0
description: |
  finds what database replication will lose, corrupt or stop on
  driftcheck reads the schemas of a source and its target, shows how they
  have drifted, and prints the SQL that fixes it. It never writes to a
  database.
umask: 0o022
contents:
  - {src: "${RELEASE_FILES}/driftcheck", dst: /usr/bin/driftcheck, expand: true}
  - {src: "${RELEASE_FILES}/man/*.1.gz", dst: /usr/share/man/man1/, expand: true}
  - {src: "${RELEASE_FILES}/completions/driftcheck.bash", dst: /usr/share/bash-completion/completions/driftcheck, expand: true}
  - {src: "${RELEASE_FILES}/completions/driftcheck.fish", dst: /usr/share/fish/vendor_completions.d/driftcheck.fish, expand: true}
  - {src: "${RELEASE_FILES}/completions/driftcheck.zsh", dst: /usr/share/zsh/vendor-completions/_driftcheck, expand: true, packager: deb}
  - {src: "${RELEASE_FILES}/completions/driftcheck.zsh", dst: /usr/share/zsh/site-functions/_driftcheck, expand: true, packager: rpm}
  - {src: "${RELEASE_FILES}/LICENSE", dst: /usr/share/doc/driftcheck/copyright, expand: true}
  - {src: "${RELEASE_FILES}/THIRD_PARTY_LICENSES", dst: /usr/share/doc/driftcheck/THIRD_PARTY_LICENSES, expand: true}
  # Container images often leave out /usr/share/doc, and the README's examples need their files.
  - {src: "${RELEASE_FILES}/README.md", dst: /usr/share/driftcheck/README.md, expand: true}
  - {src: "${RELEASE_FILES}/docs", dst: /usr/share/driftcheck/docs, expand: true, type: tree}
  - {src: "${RELEASE_FILES}/fixtures", dst: /usr/share/driftcheck/fixtures, expand: true, type: tree}
