package main

import (
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func TestEncodings(t *testing.T) {
	isolateGit(t)
	for args, text := range map[string]string{
		"":         "Zoë 🎉\n\nFixes #1\n",
		"-title T": "Zoë 🎉\n\nFixes #1\n",
		"-edit":    "# A comment\nZoë 🎉\n\nFixes #1\n",
		"-json":    `{"title": "Zoë 🎉", "body": "Fixes #1"}`,
	} {
		want := mustRun(t, args, text)
		for _, e := range []encoding.Encoding{
			unicode.UTF8BOM,
			unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
			unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		} {
			encoded, err := e.NewEncoder().String(text)
			if got := mustRun(t, args, encoded); err != nil || got != want {
				t.Errorf("prmeta %s in %v gives %s, %v; want %s", args, e, got, err, want)
			}
		}
		if got := mustRun(t, args, strings.Replace(text, "ë", "\xeb", 1)); !strings.Contains(got, `"not-utf8"`) {
			t.Errorf("prmeta %s in Latin-1 gives %s", args, got)
		}
	}
}

func TestTerminalGetsUsage(t *testing.T) {
	terminal, err := fstest.MapFS{"tty": {Mode: fs.ModeDevice | fs.ModeCharDevice, Data: []byte("T")}}.Open("tty")
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	if status := run(nil, terminal, &stdout, &stderr); status != exitError ||
		!strings.HasPrefix(stderr.String(), usage) {
		t.Errorf("no file gives status %d and %q", status, &stderr)
	}
	if status := run([]string{"-"}, terminal, &stdout, io.Discard); status != exitOK ||
		stdout.String() != `{"title":"T"}`+"\n" {
		t.Errorf(`"-" gives status %d and %q`, status, &stdout)
	}
}

func TestNullDeviceIsNoTerminal(t *testing.T) {
	if os.DevNull == "NUL" {
		t.Skip("Windows cannot tell")
	}
	null, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = null.Close() }()
	if isTerminal(null) {
		t.Errorf("%s is taken for a terminal", os.DevNull)
	}
}
