package diagram

import (
	"regexp"
	"strings"
)

var tokenPattern = regexp.MustCompile(`(?s)^(?:\\[a-zA-Z]+|\\.|.)`)

// nextToken cuts a command, a group with its braces or a character off some TeX.
func nextToken(tex string) (token, rest string) {
	for depth := 0; len(token) < len(tex) && (token == "" || depth > 0); {
		piece := tokenPattern.FindString(tex[len(token):])
		if token = tex[:len(token)+len(piece)]; piece == "{" {
			depth++
		} else if piece == "}" {
			depth--
		}
	}
	return token, tex[len(token):]
}

func nextArgument(tex string) (argument, rest string) {
	argument, rest = nextToken(strings.TrimLeft(tex, " "))
	if inner, ok := strings.CutPrefix(argument, "{"); ok {
		argument = strings.TrimSuffix(inner, "}")
	}
	return argument, rest
}

// pairs reads a table whose keys and values alternate, with spaces between.
func pairs(table string) map[string]string {
	fields, values := strings.Fields(table), map[string]string{}
	for i := 0; i < len(fields); i += 2 {
		values[fields[i]] = fields[i+1]
	}
	return values
}

var (
	signs = pairs(`\alpha α \beta β \gamma γ \delta δ \epsilon ε \varepsilon ε \zeta ζ \eta η \theta θ \iota ι \kappa κ
		\lambda λ \mu μ \nu ν \xi ξ \pi π \rho ρ \sigma σ \tau τ \upsilon υ \phi φ \varphi φ \chi χ \psi ψ \omega ω
		\Gamma Γ \Delta Δ \Theta Θ \Lambda Λ \Xi Ξ \Pi Π \Sigma Σ \Phi Φ \Psi Ψ \Omega Ω \ell ℓ
		\sim ~ \mid | \| ‖ \sum Σ \prod Π \int ∫ \top ⊤ \prime ′ \propto ∝ \cdot · \circ ∘ \odot ⊙ \times × \in ∈
		\le ≤ \ge ≥ \ne ≠ \to → \infty ∞ \dots … \ldots … \{ { \} } - −`)
	accents      = pairs("\\tilde \u0303 \\hat \u0302 \\bar \u0304")
	subscripts   = pairs("0 ₀ 1 ₁ 2 ₂ 3 ₃ 4 ₄ 5 ₅ 6 ₆ 7 ₇ 8 ₈ 9 ₉ − ₋ + ₊ h ₕ i ᵢ j ⱼ k ₖ l ₗ m ₘ n ₙ p ₚ s ₛ t ₜ u ᵤ v ᵥ")
	superscripts = pairs("0 ⁰ 1 ¹ 2 ² 3 ³ 4 ⁴ 5 ⁵ 6 ⁶ 7 ⁷ 8 ⁸ 9 ⁹ − ⁻ ( ⁽ ) ⁾ ⊤ ᵀ ′ ′")
)

// plain writes TeX in Unicode. A command that it does not know becomes its name,
// which suits \log and \tanh.
func plain(tex string) string {
	var out strings.Builder
	argument := func() (text string) {
		text, tex = nextArgument(tex)
		return plain(text)
	}
	for tex != "" {
		var token string
		switch token, tex = nextToken(tex); token {
		case "_":
			out.WriteString(script(token, argument(), subscripts))
		case "^":
			out.WriteString(script(token, argument(), superscripts))
		case `\tilde`, `\hat`, `\bar`:
			out.WriteString(argument() + accents[token])
		case `\frac`:
			out.WriteString(bracketed(argument()) + "/" + bracketed(argument()))
		case `\sqrt`:
			out.WriteString("√" + bracketed(argument()))
		case `\text`:
			out.WriteString(" " + argument() + " ")
		case `\,`, `\;`, `\ `, `\quad`:
			out.WriteByte(' ')
		case `\mathrm`, `\mathcal`, `\mathbb`, `\mathbf`, `\operatorname`, `\big`, `\Big`, `\left`, `\right`, `\!`:
		default:
			if sign, known := signs[token]; known {
				out.WriteString(sign)
			} else if token[0] == '{' {
				inner, _ := nextArgument(token)
				out.WriteString(plain(inner))
			} else {
				out.WriteString(strings.TrimPrefix(token, `\`))
			}
		}
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

func bracketed(text string) string {
	if len([]rune(text)) > 1 {
		return "(" + text + ")"
	}
	return text
}

// script uses small letters if Unicode has them all.
func script(mark, text string, small map[string]string) string {
	text, written := strings.ReplaceAll(text, " ", ""), ""
	for _, r := range text {
		letter, ok := small[string(r)]
		if !ok {
			return mark + bracketed(text)
		}
		written += letter
	}
	return written
}
