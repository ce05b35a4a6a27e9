package drawing

// Factorisation draws a matrix factorisation of ratings. The vectors of the hinged
// plate, which is "items", "users" or empty, are the hinge.
func Factorisation(factors int, hinged string) *Drawing {
	normal := func(name, label, plate string, size int, mean, sd Formula) Quantity {
		return Quantity{Name: name, Label: label, Plate: plate, Size: size, Distribution: "normal", Parameters: map[string]Formula{"mean": mean, "sd": sd}}
	}
	vector := func(name, label, plate string, sd Formula) Quantity {
		if plate == hinged {
			return Quantity{Name: name, Label: label, Plate: plate, Size: factors, Hinge: true}
		}
		return normal(name, label, plate, factors, "0", sd)
	}
	rating := normal("R", "rating", Rows, 0, "learned + a + b + dot(u, v)", "learned")
	rating.Column = RatingColumn
	return &Drawing{Title: "Matrix factorisation", Data: Ratings,
		Plates: []Group{{Name: "users", Column: UserColumn}, {Name: "items", Column: ItemColumn}},
		Variables: []Quantity{
			vector("u", "user vector", "users", "learned(0.5)"), vector("v", "item vector", "items", "0.22"),
			normal("a", "user's bias", "users", 0, "0", "learned(0.5)"), normal("b", "item's bias", "items", 0, "0", "learned(0.5)"), rating,
		}}
}
