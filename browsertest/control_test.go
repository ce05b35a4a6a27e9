package browsertest

import "testing"

func TestAClickSteersTheAgentToAGoal(t *testing.T) {
	p, steering := openPage(t, "/?preset=e2c-planar"), panel("steering")
	p.train("e2c-planar-1")
	p.see(steering, "the goal, and ended")
	p.count(panel("rollout")+" canvas", 18)
	p.count(steering+" .plan", 2)
	p.until(`document.querySelector(%q).getBoundingClientRect().bottom <= innerHeight`, steering)

	truth := steering + " section:first-child"
	p.click(steering + " [data-action=enlarge]")
	p.click(truth + " .state:nth-of-type(30)")
	for _, mark := range []string{".goal", ".agent"} {
		p.until(`(() => {
			const [a, b] = [%q, %q].map((s) => document.querySelector(s).getBoundingClientRect());
			return Math.hypot(a.x + a.width / 2 - b.x - b.width / 2, a.y + a.height / 2 - b.y - b.height / 2) < 2 * b.width;
		})()`, truth+" "+mark, truth+" .state:nth-of-type(30)")
	}
	p.setScheme("dark")
	p.checkAccess()
}
