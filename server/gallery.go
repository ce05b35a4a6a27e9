package server

import (
	"net/http"
	"sync"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/diagram"
	"github.com/bdl-studio/studio/models/diagram/layout"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/viz/plates"
	"github.com/bdl-studio/studio/web"
)

func (a *app) routeGallery(r *router) {
	r.Get("/gallery", handle(func(w http.ResponseWriter, r *http.Request) error {
		return sendHTML(w, r, http.StatusOK, web.GalleryScreen(a.assets, samples.Gallery()))
	}))
	r.Get("/fragments/thumbnails/{preset}", handle(func(w http.ResponseWriter, r *http.Request) error {
		draw, known := thumbnails()[chi.URLParam(r, "preset")]
		if !known {
			http.NotFound(w, r)
			return nil
		}
		svg, err := draw()
		if err != nil {
			return err
		}
		return sendHTML(w, r, http.StatusOK, templ.Raw(svg))
	}))
}

// thumbnails draws each preset's plate diagram as SVG, once for everyone's gallery.
var thumbnails = sync.OnceValue(func() map[string]func() (string, error) {
	byName, blocks := map[string]func() (string, error){}, models.Blocks()
	for _, preset := range samples.Presets() {
		byName[preset.Name] = sync.OnceValues(func() (string, error) {
			d, err := diagram.Of(preset, blocks)
			if err != nil {
				return "", err
			}
			return plates.SVG(layout.Of(d, layout.Options{}), plates.Look{Thumbnail: true}), nil
		})
	}
	return byName
})
