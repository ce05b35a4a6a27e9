package browsertest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func plateNode(id string) string { return fmt.Sprintf(`.plates-stage g[data-variable=%q]`, id) }

func storyLine(id string) string { return fmt.Sprintf(`.story-lines [data-variable=%q]`, id) }

func storyTerm(name string) string { return fmt.Sprintf(`.story-terms [data-term=%q]`, name) }

func (p *page) showPlates() {
	p.t.Helper()
	p.click(`.modes [data-command=plates]`)
	p.see(".plates-stage .node", "")
	p.see("bdl-story .katex", "")
}

func TestVariablesLinesTermsAndCurvesLightEachOther(t *testing.T) {
	p := openPage(t, "/")
	p.showPlates()
	const curve = `bdl-curve [data-term="task.users"]`
	linked := []string{plateNode("task.users"), storyLine("task.users"), storyTerm("task.users"), curve}
	for _, source := range linked {
		p.pointAt(source)
		for _, target := range linked {
			p.see(target+".lit", "")
		}
		p.count(".plates-stage .node.lit, .story-lines .lit, .story-terms .lit", 3)
		p.pointAt("#model-title")
		p.count(".lit", 0)
	}
	p.tabTo(plateNode("perception.W"))
	p.see(storyLine("perception.W")+".lit", "")

	p.see(".plates-summary", "Supervised")
	p.checkAccess()
	p.choose("theme", "dark")
	p.checkAccess()
}

func TestPlatesAreMovedFoldedAndExported(t *testing.T) {
	p := openPage(t, "/?preset=cdl")
	p.click(card("task") + " .unfold")
	p.see(card("task")+` .borrowed[data-variable="hinge.latent"]`, "")
	p.click(card("task") + " .unfold")
	p.count("bdl-plates[block]", 0)
	p.pickHinge("lv")
	p.showPlates()
	p.see(".plates-stage .halo.style-lv", "")
	const halo = `document.querySelector(".plates-stage .halo").getAttribute("r")`
	resting := evaluate[string](p, halo)
	p.click("#train")
	p.until(`%s !== %q`, halo, resting)
	p.awaitStatus("cdl-1", "done")

	users, ratings := plateNode("task.users"), plateNode("task.ratings")
	order := fmt.Sprintf(`(([u, r]) => Math.sign(u.x - r.x) + " " + Math.sign(u.y - r.y))([%q, %q].map(s => document.querySelector(s + " circle").getBBox()))`, users, ratings)
	before := evaluate[string](p, "%s", order)
	p.drag(users, ratings, 0.5, 0.5)
	p.until(`!document.querySelector(".plates [transform]") && %s !== %q`, order, before)
	p.click(`[data-plates=arrange]`)
	p.until(`%s === %q`, order, before)

	p.click(users)
	p.see("#inspect-block-task", "")
	p.click(`summary[aria-label="Fold blocks"]`)
	p.click(`.folds [value=perception]`)
	p.see(plateNode("perception"), "")
	p.count(plateNode("perception.W"), 0)

	downloads := p.downloads()
	for format, part := range map[string]string{"svg": "halo style-lv", "pdf": "%PDF-", "png": "\x89PNG", "tex": `% "perception"`} {
		p.click(`summary[aria-label="Download the diagram"]`)
		p.click(fmt.Sprintf(`.plates-stage [data-format=%s]`, format))
		if !eventually(func() bool {
			file, _ := os.ReadFile(filepath.Join(downloads, "cdl-plates."+format))
			return bytes.Contains(file, []byte(part))
		}) {
			t.Fatalf("no %s file with %q was downloaded", format, part)
		}
	}
}

// overlappingText lists the pairs of a diagram's labels that the browser's own fonts make touch.
const overlappingText = `(texts => texts.flatMap((a, i) => texts.slice(0, i).filter(b => {
	const [p, q] = [a, b].map(e => e.getBoundingClientRect());
	return Math.min(p.right, q.right) > Math.max(p.left, q.left) && Math.min(p.bottom, q.bottom) - Math.max(p.top, q.top) > Math.min(p.height, q.height) / 3;
}).map(b => a.textContent + " and " + b.textContent)))([...document.querySelectorAll(".plates-stage text")])`

func TestEveryPresetIsTypeset(t *testing.T) {
	p := openPage(t, "/?preset=social-cdl")
	p.see("#inspector .coupling", "couples the rows")
	p.choose("language", "zh-Hans")
	p.showPlates()
	p.see("bdl-story .coupling", "耦合")
	if pairs := evaluate[[]string](p, overlappingText); len(pairs) > 0 {
		t.Errorf("labels overlap: %q", pairs)
	}
	faults := evaluate[[]string](p, `(async () => {
		const chunk = performance.getEntriesByType("resource").find(({name}) => /\/render-\w+\.js/.test(name));
		const [{renderMaths}, presets] = await Promise.all([import(chunk.name), fetch("/api/presets").then(r => r.json())]);
		const faults = [];
		for (const graph of presets) {
			const story = document.createElement("div");
			story.innerHTML = await (await fetch("/fragments/story", {method: "POST", body: JSON.stringify({graph})})).text();
			renderMaths(story);
			if (!story.querySelector(".katex")) faults.push(graph.name + " has no formulas");
			for (const e of story.querySelectorAll(".maths")) if (e.title || e.dataset.tex.includes("{?}")) faults.push(graph.name + ": " + e.dataset.tex + " " + e.title);
		}
		return faults;
	})()`)
	for _, fault := range faults {
		t.Error(fault)
	}
}
