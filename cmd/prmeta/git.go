package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"github.com/org/prmeta"
)

// This file runs git, in the current folder.

func gitCommand(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), "git", args...)
	cmd.Env = append(os.Environ(), "GIT_FLUSH=0") // or it makes a system call for each commit
	cmd.Stderr = new(strings.Builder)
	return cmd
}

// gitError adds to the error of cmd, if any, what git has said.
func gitError(cmd *exec.Cmd, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not on the PATH; install it, or pipe in a log")
	}
	said := strings.Join(strings.Fields(fmt.Sprint(cmd.Stderr)), " ")
	return fmt.Errorf("git %s: %w: %s", cmd.Args[1], err, said)
}

// git returns what git prints for that input, less the last line end.
func git(input string, args ...string) (string, error) {
	cmd := gitCommand(args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	return strings.TrimRight(string(out), "\r\n"), gitError(cmd, err)
}

// askGit is like git, for a question to which a failure means "none".
func askGit(args ...string) string {
	answer, _ := git("", args...)
	return answer
}

// gitLog parses a log while git writes it. It overrides the user's settings that would change
// what the log has.
func gitLog(p prmeta.Parser, args ...string) (commits []*prmeta.PR, err error) {
	fixed := []string{"log", "--no-show-signature", "--no-follow", "--root", "--encoding=UTF-8"}
	cmd := gitCommand(append(fixed, args...)...)
	log, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	for pr, parseErr := range p.ParseLog(log) {
		commits = append(commits, pr)
		err = errors.Join(err, parseErr)
	}
	return commits, errors.Join(err, gitError(cmd, cmd.Wait()))
}

// withOrigin returns p with the repository, host and forge of the remote "origin", where p has
// none. A remote that is on no forge, such as a folder, says nothing.
func withOrigin(p prmeta.Parser) prmeta.Parser {
	remote := askGit("remote", "get-url", "origin")
	if !strings.Contains(remote, "://") { // "git@example.com:acme/web.git"
		remote = "ssh://" + strings.Replace(remote, ":", "/", 1)
	}
	u, err := url.Parse(remote)
	if err != nil || u.Host == "" {
		return p
	}
	host := u.Host
	if u.Scheme == "ssh" { // its port is not that of the pages
		host = u.Hostname()
	}
	repo := strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git")
	_, installedUnder, _ := strings.Cut(p.Host, "/")
	repo = strings.TrimPrefix(repo, installedUnder+"/")
	if !strings.Contains(host, ".") { // an alias in the settings of ssh
		host = ""
	}
	filled := withHome(p, host, repo)
	if _, err := filled.Parse(""); err != nil {
		return p
	}
	return filled
}
