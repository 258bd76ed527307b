package prmeta

// This file holds the HTML that changes how text is read.

const (
	commentOpen  = "<!--"
	commentClose = "-->"
)

// A rawForm is a kind of HTML that ends at a fixed closer.
type rawForm struct {
	open, shut string
	isComment  bool // it is left out of prose too
}

// rawForms are tried in order.
var rawForms = [...]rawForm{
	{commentOpen, commentClose, true},
	{"<?", "?>", true},
	{"<![CDATA[", "]]>", false},
	{"<!", ">", false},
}

// containerTags hold the text below them until they are closed.
var containerTags = [...]string{"details", "blockquote"}

// codeElements hold code.
var codeElements = [...]string{"pre", "code", "tt"}

var (
	// blockTags open an HTML block whatever follows them.
	blockTags = words(`details, summary, div, p, blockquote, table, thead, tbody, tr, td, th, ul, ol,
		li, dl, dt, dd, hr, h1, h2, h3, h4, h5, h6, center, section`)
	// layoutTags mean nothing in plain text.
	layoutTags     = words("details, summary, div, p, br, hr, center, b, strong, i, em, sub, sup, small, img, video")
	unnamedImages  = words("image, img, screenshot") // the texts that editors give an image
	strikeTags     = words("del, s, strike")
	separatorTags  = words("br, hr")
	smallPrintTags = words("sup, sub, small, a")
)
