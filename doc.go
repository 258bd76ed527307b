// Package prmeta parses pull-request bodies and merge messages.
package prmeta
