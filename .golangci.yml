version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
  settings:
    gocognit:
      min-complexity: 25
  exclusions:
    rules:
      - path: languages\.go # its words are not English
        linters: [misspell]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
