// Package prose turns users' Markdown into HTML that is safe to put in a page.
// TeX between dollar signs passes through untouched, for the page to typeset.
package prose

import (
	"bytes"
	"regexp"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// HTML renders CommonMark with tables, strikethrough and maths. Of raw HTML only plain
// formatting and <details> are kept. Nothing in the result runs or fetches anything.
func HTML(markdown string) string {
	var raw bytes.Buffer
	// Only the writer can fail, and this one is memory.
	_ = converter().Convert([]byte(markdown), &raw)
	return policy().SanitizeReader(&raw).String()
}

var converter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough, extension.Linkify,
		),
		goldmark.WithParserOptions(
			parser.WithBlockParsers(util.Prioritized(displayParser{}, 750)),
			parser.WithInlineParsers(util.Prioritized(inlineParser{}, 150)),
			parser.WithASTTransformers(util.Prioritized(unspacedBreaks{}, 100)),
		),
		goldmark.WithRendererOptions(html.WithUnsafe(), renderer.WithNodeRenderers(util.Prioritized(ownNodes{}, 100))),
	)
})

// unspacedBreaks joins Chinese and Japanese lines with no space. goldmark's own
// extension also joins English lines, next to punctuation or markup.
type unspacedBreaks struct{}

func (unspacedBreaks) Transform(root *ast.Document, reader text.Reader, _ parser.Context) {
	// The visit returns no error.
	_ = ast.Walk(root, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		if line, ok := node.(*ast.Text); ok && line.SoftLineBreak() {
			before, after := reader.Source()[:line.Segment.Stop], reader.Source()[line.Segment.Stop:]
			last, _ := utf8.DecodeLastRune(before)
			next, _ := utf8.DecodeRune(bytes.TrimLeft(after, " \t\r\n>*_["))
			line.SetSoftLineBreak(!(unspaced(last) && (unspaced(next) || unicode.IsPunct(last))))
		}
		return ast.WalkContinue, nil
	})
}

func unspaced(r rune) bool {
	width := util.EastAsianWidth(r)
	return (width == "W" || width == "F") && !unicode.Is(unicode.Hangul, r)
}

// policy allows no id, style or other class, so text cannot pose as a part of the page.
var policy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements("h1", "h2", "h3", "h4", "h5", "h6", "p", "br", "hr", "blockquote", "pre", "code", "kbd", "em", "strong", "b", "i",
		"del", "mark", "small", "sub", "sup", "ul", "ol", "li", "dl", "dt", "dd", "table", "thead", "tbody", "tr", "th", "td", "details", "summary")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("align").Matching(bluemonday.CellAlign).OnElements("th", "td")
	p.AllowAttrs("class").Matching(regexp.MustCompile(`^maths( display)?$`)).OnElements("span")
	p.AllowAttrs("href", "title").OnElements("a")
	p.AllowURLSchemes("http", "https", "mailto")
	p.AllowRelativeURLs(true)
	p.RequireNoReferrerOnFullyQualifiedLinks(true)
	p.AddTargetBlankToFullyQualifiedLinks(true)
	return p
})

// ownNodes writes maths, and writes an image as a link to it.
type ownNodes struct{}

func (ownNodes) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(kindInline, writeInline)
	r.Register(kindDisplay, writeDisplay)
	r.Register(ast.KindImage, writeImage)
}

func writeImage(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	address := util.EscapeHTML(util.URLEscape(node.(*ast.Image).Destination, true))
	tag := "</a>"
	if entering {
		tag = `<a href="` + string(address) + `">`
		if !node.HasChildren() {
			tag += string(address)
		}
	}
	_, err := w.WriteString(tag)
	return ast.WalkContinue, err
}
