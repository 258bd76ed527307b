module github.com/org/prmeta

go 1.25.0

require (
	github.com/google/go-cmp v0.7.0
	github.com/yuin/goldmark/v2 v2.1.16
	golang.org/x/text v0.40.0
)
