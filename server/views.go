package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/viz"
	"github.com/bdl-studio/studio/web/api"
	"github.com/bdl-studio/studio/web/i18n"
)

const longestList = 100 // of recommendations on the socket

// viewer is a run's trainer or a study.
type viewer interface {
	View(name string, query view.Query) (view.View, error)
}

// computeView is View with every foreseeable failure as a refusal.
func computeView(source viewer, name string, query view.Query) (view.View, error) {
	if length := utf8.RuneCountInString(query.Text); length > api.LongestText {
		return nil, refusal.New("", fmt.Sprintf("the text has %d characters, and the limit is %d", length, api.LongestText), "paste a shorter part")
	}
	query.Top = min(query.Top, longestList)
	v, err := source.View(name, query)
	return v, refuseUnstarted(err)
}

func refuseUnstarted(err error) error {
	if errors.Is(err, engine.ErrNotStarted) {
		return refusal.New("", err.Error(), "there is nothing to show until it does")
	}
	return err
}

// rewinder is a viewer with a past: a run.
type rewinder interface {
	Rewind(ctx context.Context, epoch int) (reached int, err error)
}

// rewind replays towards the query's epoch until ctx ends, and returns how many epochs are left.
func rewind(ctx context.Context, source viewer, query view.Query) (left int, err error) {
	run, ok := source.(rewinder)
	if !ok || query.Epoch == nil {
		return 0, nil
	}
	reached, err := run.Rewind(ctx, *query.Epoch)
	return *query.Epoch - reached, refuseUnstarted(err)
}

func getCard(r *http.Request, run *workspace.Run, _ none) (view.Card, error) {
	return run.Trainer().Card(block.Plate(cmp.Or(r.URL.Query().Get("plate"), string(block.Items))), r.URL.Query().Get("id"))
}

func downloadRunView(w http.ResponseWriter, r *http.Request, run *workspace.Run) error {
	return downloadView(w, r, run.Name, run.Trainer())
}

func downloadView(w http.ResponseWriter, r *http.Request, subject string, source viewer) error {
	name, format := pathParam(r, "view"), cmp.Or(r.URL.Query().Get("format"), "csv")
	var query view.Query
	if err := query.Read(r.URL.Query()); err != nil {
		return err
	}
	// Rewinding first lets a client that leaves end the replay.
	if _, err := rewind(r.Context(), source, query); err != nil || r.Context().Err() != nil {
		return cmp.Or(err, r.Context().Err())
	}
	v, err := computeView(source, name, query)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := (viz.Options{Say: i18n.Translator(r.Context())}).Write(&file, v, format); err != nil {
		return err
	}
	sendFile(w, subject+"-"+name+"."+format, viz.ContentType(format), file.Bytes())
	return nil
}
