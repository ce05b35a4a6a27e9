package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"regexp"
	"strings"

	"github.com/a-h/templ"

	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/diagram"
	"github.com/bdl-studio/studio/models/diagram/layout"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/viz"
	"github.com/bdl-studio/studio/viz/plates"
	"github.com/bdl-studio/studio/web/i18n"
)

// ExportNotebook writes a notebook with its outputs as one page that needs no server and
// fetches nothing. Its only script, which it has only if it has maths, typesets them.
func ExportNotebook(ctx context.Context, w io.Writer, document notebook.Document, cells []notebook.Ran) error {
	if strings.HasPrefix(document.Language, "zh") {
		ctx = i18n.With(ctx, i18n.Chinese)
	}
	byID := make(map[string]notebook.Ran, len(cells))
	for _, cell := range cells {
		byID[cell.ID] = cell
	}
	body, err := Render(ctx, offlineCells(document, byID))
	if err != nil {
		return err
	}
	policy := "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'"
	styles, scripts := bundled("offline.lazy.css"), ""
	if strings.Contains(body, `<span class="maths`) {
		typesetter := bundled("offline.js")
		sum := sha256.Sum256([]byte(typesetter))
		policy += "; script-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
		styles, scripts = bundled("katex.lazy.css")+styles, "<script>"+typesetter+"</script>"
	}
	head := templ.Raw("<style>" + withFonts(styles) + "</style>")
	return offlinePage(document, policy, head, templ.Raw(body), templ.Raw(scripts)).Render(ctx, w)
}

// bundled returns a file that the build always makes.
func bundled(name string) string {
	content, _ := static.ReadFile("static/" + name)
	return string(content)
}

var (
	fontAddress = regexp.MustCompile(`\./[\w-]+\.woff2`)
	leftOutFont = regexp.MustCompile(`,url\(\) format\("\w+"\)`) // by the build
)

func withFonts(styles string) string {
	return fontAddress.ReplaceAllStringFunc(leftOutFont.ReplaceAllString(styles, ""), func(address string) string {
		return dataAddress("font/woff2", []byte(bundled(address[len("./"):])))
	})
}

func dataAddress(mediaType string, content []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content)
}

// offlineView is a table, paragraphs or a figure, or else says why there is none.
func offlineView(ctx context.Context, shown view.View) templ.Component {
	switch shown := shown.(type) {
	case nil:
		return templ.NopComponent // the cell's state says why
	case *view.Sheet:
		return offlineFigure(shown.Head(), offlineSheet(view.Translate(shown, i18n.Translator(ctx))))
	case *view.Prose:
		return offlineFigure(shown.Head(), Prose(shown))
	}
	var figure bytes.Buffer
	if err := (viz.Options{Bare: true, Say: i18n.Translator(ctx)}).Write(&figure, shown, viz.SVG); err != nil {
		return offlineText(i18n.Message(ctx, err.Error()))
	}
	// As an image, a figure can run nothing, whatever text the data put in it.
	return offlineFigure(shown.Head(), offlineImage(dataAddress("image/svg+xml", figure.Bytes()), shown.Head().Title))
}

// offlineModel is nothing for a model that cannot be drawn, whose cell has its file and says why.
func offlineModel(ctx context.Context, graph engine.Graph, err error) templ.Component {
	variables, drawErr := diagram.Of(graph, models.Blocks())
	var figure bytes.Buffer
	if err != nil || drawErr != nil || plates.Write(&figure, layout.Of(variables, layout.Options{}), viz.SVG, true) != nil {
		return templ.NopComponent
	}
	return offlineFigure(view.Heading{Title: graph.Title}, offlineImage(dataAddress("image/svg+xml", figure.Bytes()), i18n.T(ctx, "Model")))
}

// sourceLabel names a cell above its source.
func sourceLabel(ctx context.Context, cell notebook.Cell) string {
	for _, kind := range cellKinds(ctx) {
		if kind.value == string(cell.Kind) {
			return strings.TrimSpace(kind.label + " " + cell.Name)
		}
	}
	return cell.Name
}

// offlineSource is a cell's source or, if it has only settings, those.
func offlineSource(cell notebook.Cell) string {
	if cell.Kind == notebook.Code || cell.Kind == notebook.Model {
		return cell.Source
	}
	_, settings, _ := strings.Cut(cellText(cell), "\n")
	return strings.TrimSuffix(settings, "```\n")
}
