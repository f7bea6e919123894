version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nilerr, unconvert, unparam, wastedassign]
  settings:
    errcheck:
      # Closing what was only read cannot lose anything, and a bufio.Writer keeps its first error for Flush.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, os.Remove, os.RemoveAll]
  exclusions:
    rules:
      - linters: [errcheck]
        text: '\.Close` is not checked'
      # These implement an interface whose other methods can fail.
      - linters: [unparam]
        path: internal/change/
        text: '\.apply(To)? - result 0'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
