//go:build unix

package prmeta_test

import (
	"strings"
	"testing"

	"github.com/org/prmeta"
)

// BenchmarkGrowthOfTitle fails if SquashMessage reads the title again for each block of the body.
// Both grow. Run it with -benchtime 1x.
func BenchmarkGrowthOfTitle(b *testing.B) {
	for _, word := range []string{"word ", "a"} {
		for _, body := range []shape{{"references", "", "#%d\n\n"}, {"headings", "", "# See #%d\n"}} {
			b.Run(word+"/"+body.name, func(b *testing.B) {
				checkGrowth(b, 2*bodySize, func(size int) func() {
					title, text := strings.Repeat(word, size/len(word)), body.text(size)
					return func() { _, _ = prmeta.SquashMessage(title, text) }
				})
			})
		}
	}
}
